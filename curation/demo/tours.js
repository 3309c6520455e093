// Draws the list of a sample site's tours from JSON, or the one tour that the address asks for.
const list = document.getElementById("tour-list");
const wanted = new URLSearchParams(location.search).get("id");

fetch("/tours.json")
  .then((response) => response.json())
  .then((tours) => {
    const tour = tours[wanted - 1];
    if (tour) {
      document.title = document.querySelector("h1").textContent = tour.name;
      list.className = "";
    }
    list.innerHTML = tour ? tour.page : tours.map((x) => x.card).join("");
  });
