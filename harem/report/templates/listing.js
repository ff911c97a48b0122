"use strict";
// Sortable tables, and lists that also filter and search. Corpus text only ever becomes text nodes.

function element(name, properties = {}, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  for (const child of children.flat()) node.append(child);
  return node;
}

const folded = (text) => String(text).normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const collator = new Intl.Collator(undefined, { numeric: true });
const compare = (a, b) => (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(a, b));

function makeSortable(head, sort) {
  const cells = [...head.cells];
  cells.forEach((cell, column) => {
    const onclick = () => {
      const direction = cell.ariaSort === "ascending" ? -1 : 1;
      for (const other of cells) other.ariaSort = null;
      cell.ariaSort = direction > 0 ? "ascending" : "descending";
      sort(column, direction);
    };
    if (cell.textContent) cell.replaceChildren(element("button", { onclick }, cell.textContent));
  });
}

for (const table of document.querySelectorAll("table.sortable")) {
  const key = (cell) => ("value" in cell.dataset ? parseFloat(cell.dataset.value) || 0 : cell.textContent);
  makeSortable(table.tHead.rows[0], (column, direction) => {
    const rows = [...table.tBodies[0].rows];
    rows.sort((a, b) => direction * compare(key(a.cells[column]), key(b.cells[column])));
    table.tBodies[0].append(...rows);
  });
}

class Listing {
  static PAGE = 20;
  static ERRORS = "\0errors";

  constructor(figure) {
    Object.assign(this, JSON.parse(figure.querySelector("script").textContent));
    this.figure = figure;
    this.order = this.rows.map((_, row) => row);
    this.cell = null;
    const oninput = () => this.select();
    this.menus = this.filters.map((name) => this.menu(this.columns.indexOf(name), oninput));
    this.search = element("input", { type: "search", oninput });
    this.clear = element("button", { hidden: true, onclick: () => this.open(null) });
    const labelled = (name, control) => element("label", {}, `${name} `, control);
    figure.querySelector(".controls").append(
      ...this.menus.map((menu, n) => labelled(this.filters[n], menu)), labelled("Search", this.search), this.clear);
    this.status = element("span", { role: "status" });
    this.previous = element("button", { onclick: () => this.show(this.first - Listing.PAGE) }, "Previous");
    this.next = element("button", { onclick: () => this.show(this.first + Listing.PAGE) }, "Next");
    figure.querySelector(".pager").append(this.previous, this.next, this.status);
    const numeric = (column) => (typeof this.rows[0]?.[column] === "number" ? "number" : "");
    const head = element("tr", {}, this.columns.map((name, n) => element("th", { scope: "col", className: numeric(n) }, name)));
    figure.querySelector("thead").append(head);
    makeSortable(head, (column, direction) => {
      const keys = this.rows.map((row) => (Array.isArray(row[column]) ? row[column][1] : row[column]));
      this.order.sort((a, b) => direction * compare(keys[a], keys[b]) || a - b);
      this.select();
    });
    this.select();
  }

  menu(column, oninput) {
    const counts = new Map();
    for (const row of this.rows) counts.set(row[column], (counts.get(row[column]) ?? 0) + 1);
    const options = [...counts].filter(([value]) => value !== "").sort((a, b) => b[1] - a[1]).slice(0, 300)
      .map(([value, count]) => element("option", { value }, `${value} (${count.toLocaleString("en")})`));
    if (this.opens_on_errors && column === this.columns.indexOf(this.filters[0])) {
      options.unshift(element("option", { value: Listing.ERRORS, selected: counts.size > counts.has("right") }, "any error"));
    }
    return element("select", { oninput, column }, element("option", { value: "" }, "all"), options);
  }

  /** Show only what lies in one cell of a matrix, or with null, everything. */
  open(cell) {
    this.cell = cell;
    for (const control of [...this.menus, this.search]) control.value = "";
    this.clear.hidden = !cell;
    this.clear.textContent = cell ? `Gold ${cell[0]}, run ${cell[1]} ✕` : "";
    this.select();
    this.figure.scrollIntoView();
    (cell ? this.clear : this.search).focus({ preventScroll: true });
  }

  select() {
    const wanted = folded(this.search.value).trim().replace(/\s+/g, " ");
    const joined = (cell) => (Array.isArray(cell) ? cell.join("") : cell);
    if (wanted) this.haystack ??= this.rows.map((row) => folded(row.map(joined).join(" ")));
    const passes = (value, menu) => (menu.value === Listing.ERRORS ? value !== "right" : !menu.value || String(value) === menu.value);
    this.chosen = this.order.filter((n) =>
      this.menus.every((menu) => passes(this.rows[n][menu.column], menu)) &&
      (!this.cell || this.cells[n].some(([gold, run]) => gold === this.cell[0] && run === this.cell[1])) &&
      (!wanted || this.haystack[n].includes(wanted)));
    this.show(0);
  }

  show(first) {
    this.first = first;
    const shown = this.chosen.slice(first, first + Listing.PAGE);
    const rows = shown.map((n) => element("tr", {}, this.rows[n].map((cell, column) => this.drawn(cell, column, n))));
    this.figure.querySelector("tbody").replaceChildren(...rows);
    this.previous.disabled = first === 0;
    this.next.disabled = first + shown.length >= this.chosen.length;
    const [from, to, of] = [first + 1, first + shown.length, this.chosen.length].map((n) => n.toLocaleString("en"));
    this.status.textContent = shown.length ? `${from} to ${to} of ${of}` : "Nothing matches.";
  }

  drawn(cell, column, row) {
    if (Array.isArray(cell)) return element("td", { className: "context" }, cell[0], element("mark", {}, cell[1]), cell[2]);
    if (typeof cell === "number") return element("td", { className: "number" }, cell.toLocaleString("en"));
    if (column === 0 && this.places[row]) {
      return element("td", {}, element("button", { onclick: () => viewer.open(...this.places[row]) }, cell));
    }
    // A long label may break after its separators.
    return element("td", {}, cell.split(/(?<=[|/])/).flatMap((part) => [part, element("wbr")]));
  }
}

const listings = new Map([...document.querySelectorAll(".listing")].map((figure) => [figure.dataset.name, new Listing(figure)]));

for (const matrix of document.querySelectorAll(".matrix")) {
  matrix.addEventListener("click", ({ target }) => {
    if (target.matches("button")) listings.get(matrix.dataset.listing).open([target.dataset.gold, target.dataset.run]);
  });
}
