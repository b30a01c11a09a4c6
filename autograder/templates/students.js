const body = document.querySelector("#students tbody");
const rows = [...body.rows].map((row) => ({ row, text: row.textContent.toLowerCase() }));
const search = document.querySelector("#search");
const collator = new Intl.Collator(undefined, { numeric: true });

function filter() {
  const words = search.value.toLowerCase().split(" ");
  for (const { row, text } of rows) row.hidden = !words.every((word) => text.includes(word));
}

function sort(title) {
  const sign = title.ariaSort === "ascending" ? -1 : 1;
  const cell = (one) => one.row.cells[title.cellIndex].textContent;
  const isNumber = title.classList.contains("count");
  rows.sort((a, b) => sign * (isNumber ? (cell(a) || -1) - (cell(b) || -1) : collator.compare(cell(a), cell(b))));
  for (const other of title.parentNode.cells) other.ariaSort = null;
  title.ariaSort = sign > 0 ? "ascending" : "descending";
  body.replaceChildren(...rows.map((one) => one.row));
}

search.addEventListener("input", filter);
const titles = [...document.querySelectorAll("#students th")].filter((one) => one.querySelector("button"));
for (const title of titles) title.addEventListener("click", () => sort(title));

// A link can ask for a view: grades.html?find=late&sort=Total
const asked = new URLSearchParams(location.search);
if (asked.has("find")) { search.value = asked.get("find"); search.dispatchEvent(new Event("input")); }
titles.find((title) => title.textContent === asked.get("sort"))?.querySelector("button").click();
