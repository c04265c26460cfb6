"use strict";
// The address ends in "#DEAL-MOVE", both from 1, so a step can be linked to.
const byId = (id) => document.getElementById(id);
const deals = new Map(
  [...document.querySelectorAll("[data-deal]")].map((deal) => [deal.dataset.deal, [...deal.children]]),
);
for (const { dataset: { deal, game } } of document.querySelectorAll("[data-deal]")) {
  byId("deal").add(new Option(`Deal ${deal}: ${game}`, deal));
}
let place = null;
let index = 0;

function show(newPlace, newIndex) {
  const steps = deals.get(newPlace);
  if (newPlace !== place) drawTimeline(steps);
  place = byId("deal").value = newPlace;
  index = Math.max(0, Math.min(newIndex, steps.length - 1));
  const [table, comment] = steps[index].content.cloneNode(true).children;
  if (!byId("open").checked && index < steps.length - 1) {
    cover(table, document.body.dataset.seat || steps[index].dataset.mover);
  }
  byId("table").replaceChildren(table);
  byId("comment").replaceChildren(comment);
  [...byId("timeline").children].forEach((bar, at) => bar.setAttribute("aria-current", at === index));
  byId("first").disabled = byId("back").disabled = index === 0;
  byId("last").disabled = byId("next").disabled = index === steps.length - 1;
  byId("mistake").disabled = !nextMistake();
  history.replaceState(null, "", `#${place}-${index + 1}`);
}

function cover(table, viewer) {
  for (const pile of table.querySelectorAll(`[data-holder]:not([data-holder="${viewer}"])`)) {
    pile.querySelectorAll(".cc-hint").forEach((hint) => hint.remove());
    pile.querySelectorAll("use").forEach((card) => card.setAttribute("href", "#cc-card-back"));
  }
}

function drawTimeline(steps) {
  const most = Math.max(1, ...steps.map((step) => step.dataset.loss));
  const bars = steps.map(({ dataset: { verdict, loss } }, at) => {
    const bar = document.createElement("button");
    bar.className = verdict;
    bar.tabIndex = -1;
    bar.title = verdict === "end" ? "The end" : `Move ${at + 1}${loss > 0 ? `: loses ${loss}` : ""}`;
    bar.style.setProperty("--share", loss / most);
    bar.onclick = () => show(place, at);
    return bar;
  });
  byId("timeline").replaceChildren(...bars);
}

function nextMistake() {
  const later = [...deals].slice([...deals.keys()].indexOf(place));
  for (const [key, steps] of later) {
    const at = steps.findIndex((step, at) => step.dataset.verdict === "mistake" && (key !== place || at > index));
    if (at >= 0) return [key, at];
  }
  return null;
}

function followAddress() {
  const [key, move] = location.hash.slice(1).split("-");
  show(deals.has(key) ? key : byId("deal").value, (parseInt(move) || 1) - 1);
  scrollTo(0, 0);
}

byId("first").onclick = () => show(place, 0);
byId("back").onclick = () => show(place, index - 1);
byId("next").onclick = () => show(place, index + 1);
byId("last").onclick = () => show(place, Infinity);
byId("mistake").onclick = () => show(...nextMistake());
byId("open").onchange = () => show(place, index);
byId("deal").onchange = ({ target }) => {
  show(target.value, 0);
  target.blur(); // or the arrow keys would go on changing the deal
};
addEventListener("keydown", (event) => {
  const button = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last", m: "mistake" }[event.key];
  if (!button || event.altKey || event.ctrlKey || event.metaKey || event.target === byId("deal")) return;
  event.preventDefault();
  byId(button).click();
});
addEventListener("hashchange", followAddress);
followAddress();
