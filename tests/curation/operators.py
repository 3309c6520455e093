"""Small model-written websites for the pipeline's tests."""

from tests.web import page


def kayak_operator(name="Fjord Paddlers", links=()):
    tours = "".join(
        f"<div class=tour><h2>{tour} kayak tour</h2><p>Paddle out of Bergen with our guides.</p>"
        f"<p>3 hours, from NOK {price} per person</p><a href=/book>Book now</a></div>"
        for tour, price in (("Sunset", 890), ("Island", 1190), ("Family", 690))
    )
    welcome = (
        "We run small-group guided sea kayak tours in the fjords around Bergen, Norway. "
        "Book your tour today: our guides bring the kayaks, dry suits and lunch."
    )
    return {
        "/": page(f"{name} | Guided kayak tours in Bergen", welcome, ["/tours", *links]),
        "/tours": page(f"Our tours | {name}") + tours,
    }


def law_firm(name="Berg Legal", links=()):
    text = "Our law firm's attorneys give legal advice on contracts, litigation and family law."
    return {
        "/": page(f"{name} | Law firm", text, ["/lawyers", "/fees", *links]),
        "/lawyers": page(f"Our lawyers | {name}", text),
        "/fees": page(f"Fees | {name}", text),
    }
