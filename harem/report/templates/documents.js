// A document with gold and run marked together: one line where they agree, a stack of lines where they do not.

class Viewer {
  constructor(figure) {
    this.figure = figure;
    this.pages = JSON.parse(figure.querySelector("script").textContent);
    const options = this.pages.map((page, n) => element("option", { value: n }, page.title));
    this.menu = element("select", { oninput: () => this.show(+this.menu.value) }, options);
    this.previous = element("button", { onclick: () => this.show(+this.menu.value - 1) }, "Previous");
    this.next = element("button", { onclick: () => this.show(+this.menu.value + 1) }, "Next");
    figure.querySelector(".controls").append(element("label", {}, "Document ", this.menu), this.previous, this.next);
    this.body = Object.assign(figure.querySelector(".text"), { tabIndex: 0 });
    if (this.pages.length) this.show(0);
  }

  open(number, offset) {
    this.show(number);
    const node = this.groups.find((group) => group.end >= offset && group.start <= offset && (group.end > offset || group.start === offset))?.node;
    this.figure.scrollIntoView();
    node?.classList.add("found");
    this.body.scrollTop = (node?.offsetTop ?? 0) - 100;
    this.body.focus({ preventScroll: true });
  }

  show(number) {
    this.page = this.pages[number];
    this.letters = Array.from(this.page.text); // offsets count code points
    this.menu.value = number;
    this.previous.disabled = number === 0;
    this.next.disabled = number === this.pages.length - 1;
    this.groups = this.grouped();
    const parts = [];
    let at = 0;
    for (const group of this.groups) {
      parts.push(...this.plain(at, group.start), (group.node = this.drawn(group)));
      at = group.end;
    }
    this.body.replaceChildren(element("div", {}, parts, this.plain(at, this.letters.length)));
    this.body.scrollTop = 0;
  }

  /** Entities and ALTs that overlap, together. */
  grouped() {
    const entities = this.page.entities.map(([start, end, side, label, kind, alt, reading]) => ({ start, end, side, label, kind, alt, reading }));
    const alts = this.page.alts.map(([start, end, number, states]) => ({ start, end, number, states }));
    const groups = [];
    for (const item of [...alts, ...entities].sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (!groups.length || item.start >= groups.at(-1).end) groups.push({ start: item.start, end: item.end, entities: [], alts: [] });
      const group = groups.at(-1);
      group.end = Math.max(group.end, item.end);
      (item.states ? group.alts : group.entities).push(item);
    }
    return groups;
  }

  words(start, end) {
    // Line breaks inside a paragraph are only the file's layout, unless its lines are sentences.
    const text = this.letters.slice(start, end).join("").replace(start ? /^$/ : /^\s+/, "");
    return this.page.flowing ? text.replace(/\s+/g, (space) => (/\n\s*\n/.test(space) ? "\n" : " ")) : text;
  }

  plain(start, end) {
    const parts = [];
    for (const [from, to] of this.page.omitted.filter(([from, to]) => to > start && from < end)) {
      const [a, b] = [Math.max(from, start), Math.min(to, end)];
      parts.push(this.words(start, a), element("span", { className: "omitted", title: "Omitted: not scored" }, this.words(a, b)));
      start = Math.max(start, b);
    }
    return [...parts, this.words(start, end)];
  }

  marked(entity, className, mark = "") {
    const tag = element("span", { className: "tag" }, mark + entity.label);
    return element("span", { className: `entity ${className}` }, this.words(entity.start, entity.end), tag);
  }

  drawn(group) {
    const [gold, run] = ["gold", "run"].map((side) => group.entities.filter((entity) => entity.side === side));
    const errors = [...new Set(group.entities.map((entity) => entity.kind))].filter((kind) => kind && kind !== "right");
    if (!errors.length && !group.alts.length && gold.length === 1 && run.length === 1 && gold[0].kind &&
        gold[0].start === run[0].start && gold[0].end === run[0].end) {
      const node = this.marked(run[0], "both", "✓ ");
      node.title = `Gold: ${gold[0].label}`;
      return node;
    }
    const outside = gold.filter((entity) => entity.alt < 0);
    const lines = group.alts.flatMap((alt) => alt.states.map((state, reading) =>
      [`reading ${reading + 1}${state && `, ${state}`}`, gold.filter((entity) => entity.alt === alt.number && entity.reading === reading), !state]));
    if (outside.length || !lines.length) lines.unshift(["gold", outside, false]);
    lines.push([errors.length ? `run ✗ ${errors.join(", ")}` : "run ✓", run, false]);
    return element("span", { className: errors.length ? "stack" : "stack right" }, lines.flatMap((line) => this.lines(group, ...line)));
  }

  /** One side's version of a group, on as many lines as its nesting needs. */
  lines(group, name, entities, aside) {
    const lanes = [[]];
    for (const entity of entities) {
      const lane = lanes.find((own) => !own.length || own.at(-1).end <= entity.start);
      if (lane) lane.push(entity);
      else lanes.push([entity]);
    }
    return lanes.flatMap((lane) => {
      let at = group.start;
      const parts = lane.flatMap((entity) => {
        const before = this.words(at, entity.start);
        at = entity.end;
        return [before, this.marked(entity, entity.side)];
      });
      const className = aside ? "aside" : "";
      return [element("span", { className: `tag side ${className}` }, name), element("span", { className }, parts, this.words(at, group.end))];
    });
  }
}

const viewer = document.querySelector(".documents") && new Viewer(document.querySelector(".documents"));
