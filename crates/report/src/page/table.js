// Sorts the table of results by the heading that is chosen.

/**
 * A cell's value at full precision. A margin plays no part in the order.
 * @param {HTMLTableCellElement} cell
 * @returns {string}
 */
function value(cell) {
  return cell.title || cell.textContent || "";
}

/**
 * Empty cells come last in both directions.
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableCellElement} heading
 */
function sort(body, heading) {
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  document.querySelector("th[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  /** @type {(a: string, b: string) => number} */
  const compare = heading.classList.contains("number")
    ? (a, b) => parseFloat(a) - parseFloat(b)
    : new Intl.Collator("en", { numeric: true }).compare;
  const rows = [...body.rows].map((row) => ({ row, key: value(row.cells[heading.cellIndex]) }));
  rows.sort((a, b) => {
    if (a.key === "" || b.key === "") return Number(a.key === "") - Number(b.key === "");
    return (ascending ? 1 : -1) * compare(a.key, b.key);
  });
  body.replaceChildren(...rows.map(({ row }) => row));
}

const body = document.querySelector("tbody");
for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => body && sort(body, heading));
}
