"""What kind of page an address promises. The crawler and every tagger ask here."""

import re
from enum import Enum
from functools import lru_cache
from urllib.parse import unquote

from travelsite.core.text import fold_words


class PageKind(Enum):
    TOUR = "tour"  # one tour, or a list of them
    OFFER = "offer"  # prices, services, courses
    ABOUT = "about"
    SIDE = "side"  # contact, gallery, questions, rentals
    OPINIONS = "opinions"  # reviews and guest books
    ARTICLE = "article"
    SMALL_PRINT = "small print"  # legal pages, and a site's machinery: login, cart, search
    OTHER = "other"


def _words(listed: str) -> re.Pattern[str]:
    """Finds whole folded words. A star stands for any letters, and an underscore for a space."""
    choices = "|".join(listed.split()).replace("*", r"\w*").replace("_", " ?")
    return re.compile(rf"\b(?:{choices})\b")


# Parts of words, since names are often joined: "kayaktouren", "daytrips".
_TOUR = re.compile(
    r"tour|trip|excursi|escursi|experien|esperien|activi|attivit|atividad|adventur|aventur"
    r"|safari|cruise|crucero|croisi|trek|hik[ei]|charter|expediti|itinerar|package|paquete|pacote"
    r"|circuit|voyage|viaje|viagg|viage|passeio|roteiro|randonn|balade|ausfl|reise|wander|fuhrung"
    r"|fuehrung|destin|kayak|rafting|diving|sailing|guided|wycieczk|retreat|sejour"
    r"|тур|экскурс|екскурс|маршрут|ツアー|体験|プラン|コース|行程|旅游|旅遊|线路|투어"
)
# These decide even beside a tour word: "/safari-blog", "/tour-terms".
_DECISIVE = {
    PageKind.SMALL_PRINT: _words("privac* terms impressum datenschutz* agb cgv gdpr disclaimer"),
    PageKind.ARTICLE: _words("blog*"),
}
_KINDS = {
    PageKind.SMALL_PRINT: _words(
        "legal* cookie* polic(?:y|ies) politi[cqk]* conditions condiciones condizioni imprint"
        " terminos termos aviso mentions confidentialite voorwaarden oferta sitemap* wp_json"
        " wp_admin wp_login cdn_cgi"
    ),
    PageKind.ARTICLE: _words(
        "news* nieuws nyheter noticia* notizie novosti новости nachrichten aktuelles actualit*"
        " actus posts? article* articulos artikel stories journal magazine stati reports tags?"
        " author archives?"
    ),
    PageKind.OPINIONS: _words(
        "review* testimon* guestbook gaestebuch gastebuch feedback opinion* avis bewertung*"
        " recensi* depoimento* otzyv* отзыв*"
    ),
    PageKind.ABOUT: _words(
        "about* who_we* our_story story nosotros quienes* a_propos qui_sommes* ue?ber* over_ons"
        " chi_siamo sobre* quem_somos om_oss? om_meg hakkimizda tentang* o_nas о_нас company"
        " 会社* 关于* 關於*"
    ),
    PageKind.OFFER: _words(
        "pric* rates tarif* precio* preis* prezz* preco* servic* offer* angebot* course* lesson*"
        " цены 料金*"
    ),
    PageKind.SIDE: _words(
        "contact* kontak* contat* контакты iletisim toiawase faq* preguntas* team staff guides"
        " equip[eo] gall?er* career* jobs press thank* danke gracias merci grazie obrigado 404"
        " gift* gutschein* cadeau* rent rental* *verleih alquiler* aluguel noleggio fleet hotels?"
        " rooms lodging accomm?odation* alojamiento* hebergement* hospedagem transfer* traslado*"
        " transportation tienda boutique safety anfahrt access payment success"
    ),
}
# Everyday words as well, so they count only as a whole step: "/basket", not "/basket-boat".
_MACHINERY = _words(
    "(?:my_|shopping_)?(?:cart basket carrito panier checkout wishlist account register admin"
    " log_(?:in|on|out) sign_(?:in|up) search(?:_results?)? calendar kalender feed)"
)
_DATED = re.compile(r"/20\d\d/\d\d?(?:/|$)")
_ENDING = re.compile(r"\.(?:s?html?|php|aspx?|jsp)$", re.IGNORECASE)
NOT_A_PAGE = re.compile(
    r"\.(?:pdf|jpe?g|png|gif|webp|avif|heic|svg|ico|bmp|tiff?|mp[34]|m4[av]|mov|avi|wmv|webm|mkv|ogg"
    r"|wav|zip|rar|7z|gz|tar|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|css|js|json|xml|rss|atom|ics|vcf"
    r"|gpx|km[lz]|exe|dmg|apk|woff2?|ttf|epub)$",
    re.IGNORECASE,
)


def page_kind(path: str) -> PageKind:
    """`path` leads from the site's own folder to the page; a query is ignored.

    Under a step that speaks of tours, a later step must be wholly of another kind to count as
    such: "/tours/reviews" holds opinions, but "/tours/ghost-stories" is a tour.
    """
    path = path[:500].partition("?")[0]
    if _DATED.search(f"/{path}"):
        return PageKind.ARTICLE
    found = PageKind.OTHER
    for step in filter(None, _ENDING.sub("", path).split("/")):
        kind = _kind_of_step(step, found is PageKind.TOUR)
        if kind in (PageKind.SMALL_PRINT, PageKind.ARTICLE, PageKind.OPINIONS):
            return kind
        found = found if kind is PageKind.OTHER else kind
    return found


def speaks_of_tours(text: str) -> bool:
    """Whether an address or a link's text has a word for tours."""
    return bool(_TOUR.search(fold_words(text)))


@lru_cache(maxsize=4096)
def _kind_of_step(step: str, is_under_tours: bool) -> PageKind:
    words = fold_words(unquote(step))
    if _MACHINERY.fullmatch(words):
        return PageKind.SMALL_PRINT
    for kind, marks in _DECISIVE.items():
        if marks.search(words):
            return kind
    if _TOUR.search(words):
        return PageKind.TOUR
    fits = re.Pattern.fullmatch if is_under_tours else re.Pattern.search
    return next((kind for kind, marks in _KINDS.items() if fits(marks, words)), PageKind.OTHER)
