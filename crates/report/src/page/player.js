// Steps through a traced exchange. It counts no collisions itself: they come with the data.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{ends: [number, number], points: Point[]}} Link */
/**
 * @typedef {object} Exchange
 * @property {string} model
 * @property {Point} size
 * @property {number} radius
 * @property {[centre: Point, radius: number][]} discs
 * @property {string[]} discLabels
 * @property {{at: Point, state: string, label: string, name: string}[]} nodes
 * @property {Link[]} links
 * @property {Link[]} deadLinks
 * @property {string[]} tasks
 * @property {[start: number, round: number][]} rounds in order of time
 * @property {[task: number, start: number, path: number[]][]} messages
 * @property {[clock: number, from: number, to: number, first: number, second: number][]} collisions in order of time
 */

const COLOURS = ["#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#999933", "#332288"];
/** Milliseconds that a hop takes on the screen, and between clocks when playing. */
const HOP = 450;
const BEAT = 800;
/** The drawing is enlarged by this, since browsers round the size of tiny text. */
const ZOOM = 100;
/** @type {Record<string, string>} */
const KEYS = {
  arrowleft: "previous-clock",
  arrowright: "next-clock",
  "[": "previous-round",
  "]": "next-round",
  p: "previous-collision",
  n: "next-collision",
  r: "first",
  k: "play",
};

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @returns {SVGElement}
 */
function shape(parent, tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return parent.appendChild(element);
}

/**
 * @param {Point} centre
 * @param {number} radius
 * @returns {Record<string, number>}
 */
function circle([x, y], radius) {
  return { cx: x * ZOOM, cy: y * ZOOM, r: radius * ZOOM };
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The network and its messages, drawn. */
class Stage {
  /** @param {Exchange} exchange */
  constructor(exchange) {
    const svg = find("stage", SVGSVGElement);
    this.exchange = exchange;
    this.frame = 0;
    svg.replaceChildren();
    svg.setAttribute("viewBox", `0 0 ${exchange.size[0] * ZOOM} ${exchange.size[1] * ZOOM}`);
    for (const [at, radius] of exchange.discs) shape(svg, "circle", { class: "disc", ...circle(at, radius) });
    /** @type {(link: Link, kind: string) => SVGElement} */
    const line = ({ points }, kind) =>
      shape(svg, "polyline", { class: kind, points: points.flat().map((at) => at * ZOOM).join(" ") });
    for (const link of exchange.deadLinks) line(link, "link dead");
    /** @type {Map<string, {line: SVGElement, points: Point[]}>} */
    this.links = new Map();
    for (const link of exchange.links) {
      const [a, b] = link.ends;
      const drawn = line(link, "link");
      this.links.set(`${a} ${b}`, { line: drawn, points: link.points });
      this.links.set(`${b} ${a}`, { line: drawn, points: [...link.points].reverse() });
    }
    /** @type {(parent: Element, at: Point, label: string) => void} */
    const write = (parent, at, label) => {
      const size = exchange.radius * ZOOM * (parent === svg ? 0.95 : Math.min(0.95, 2.9 / label.length));
      shape(parent, "text", { x: at[0] * ZOOM, y: at[1] * ZOOM, "font-size": size }).textContent = label;
    };
    exchange.discLabels.forEach((label, disc) => write(svg, exchange.discs[disc][0], label));
    this.nodes = exchange.nodes.map(({ at, state, label }) => {
      const node = shape(svg, "g", { class: `node ${state}` });
      shape(node, "circle", circle(at, exchange.radius));
      write(node, at, label);
      return node;
    });
    this.dots = shape(svg, "g", {});
  }

  /**
   * Shows the hops of one clock, and gives their number.
   * @param {number} clock
   * @param {Exchange["collisions"]} collisions
   * @param {(message: number) => string} describe
   * @returns {number}
   */
  show(clock, collisions, describe) {
    const { messages, model, radius } = this.exchange;
    for (const element of [...this.nodes, ...[...this.links.values()].map(({ line }) => line)]) {
      element.classList.remove("used", "colliding");
    }
    for (const [, from, to] of collisions) {
      (model === "node" ? this.nodes[to] : this.links.get(`${from} ${to}`)?.line)?.classList.add("colliding");
    }
    const colliding = new Set(collisions.flatMap(([, , , first, second]) => [first, second]));
    this.dots.replaceChildren();
    /** @type {Map<Point[], number>} */
    const sharing = new Map();
    const moving = messages.flatMap(([task, start, path], index) => {
      const link = this.links.get(`${path[clock - start]} ${path[clock - start + 1]}`);
      if (!link) return [];
      link.line.classList.add("used");
      const kind = colliding.has(index) ? "message colliding" : "message";
      const dot = shape(this.dots, "circle", { class: kind, fill: COLOURS[task % COLOURS.length] });
      shape(dot, "title", {}).textContent = describe(index);
      const rank = sharing.get(link.points) ?? 0;
      sharing.set(link.points, rank + 1);
      return [{ dot, points: link.points, rank }];
    });

    cancelAnimationFrame(this.frame);
    const began = matchMedia("(prefers-reduced-motion)").matches ? -HOP : performance.now();
    const move = () => {
      const done = Math.min((performance.now() - began) / HOP, 1);
      for (const { dot, points, rank } of moving) {
        const place = circle(along(points, done, radius * 1.25, rank * radius * 0.6), radius * 0.36);
        for (const [name, value] of Object.entries(place)) dot.setAttribute(name, String(value));
      }
      if (done < 1) this.frame = requestAnimationFrame(move);
    };
    move();
    return moving.length;
  }
}

/**
 * A point on a link. Its way ends `short` of the last node, and `aside` of the line.
 * @param {Point[]} points
 * @param {number} share
 * @param {number} short
 * @param {number} aside
 * @returns {Point}
 */
function along(points, share, short, aside) {
  const [first, last] = [points[0], points[points.length - 1]];
  const [dx, dy] = [last[0] - first[0], last[1] - first[1]];
  const length = Math.hypot(dx, dy);
  const steps = share * Math.max(1 - short / length, 0.6) * (points.length - 1);
  const [from, to, part] = [points[Math.floor(steps)], points[Math.ceil(steps)], steps % 1];
  return [
    from[0] + part * (to[0] - from[0]) - (share * aside * dy) / length,
    from[1] + part * (to[1] - from[1]) + (share * aside * dx) / length,
  ];
}

/** The current clock of one exchange, and the ways to change it. */
class Player {
  /** @param {Exchange} exchange */
  constructor(exchange) {
    const { messages, collisions, rounds, model } = exchange;
    this.exchange = exchange;
    this.stage = new Stage(exchange);
    this.timer = 0;
    this.clock = 0;
    const clocks = messages.reduce((end, [, start, path]) => Math.max(end, start + path.length - 1), 0);
    this.last = Math.max(clocks - 1, 0);
    find("clock", HTMLInputElement).max = String(this.last);
    find("totals", HTMLElement).textContent =
      `In all: ${counted(messages.length, "message")}, ${rounds.length > 1 ? `${rounds.length} rounds, ` : ""}` +
      `${counted(clocks, "clock")}, ${counted(collisions.length, "collision")} (${model} model).`;
    this.go(0);
  }

  /**
   * @param {number} message
   * @returns {string}
   */
  describe(message) {
    const [task, , path] = this.exchange.messages[message];
    const name = this.exchange.tasks.length > 1 ? ` (task ${this.exchange.tasks[task]})` : "";
    const { nodes } = this.exchange;
    return `${nodes[path[0]].name} to ${nodes[path[path.length - 1]].name}${name}`;
  }

  /** @param {number} clock */
  go(clock) {
    this.clock = Math.min(Math.max(clock, 0), this.last);
    const { model, rounds } = this.exchange;
    const collisions = this.exchange.collisions.filter(([at]) => at === this.clock);
    const moving = this.stage.show(this.clock, collisions, (message) => this.describe(message));
    const round = rounds.filter(([start]) => start <= this.clock).pop()?.[1] ?? 0;
    find("clock", HTMLInputElement).value = String(this.clock);
    find("status", HTMLElement).textContent =
      `Clock ${this.clock}${rounds.length > 1 ? `, round ${round}` : ""}: ${counted(moving, "message")} moving, ` +
      `${counted(collisions.length, "collision")}.`;
    const items = collisions.map(([, from, to, first, second]) => {
      const [a, b] = [from, to].map((node) => this.exchange.nodes[node].name);
      const place = model === "node" ? `Node ${b}` : `Link ${a} ${model === "half-duplex" ? "↔" : "→"} ${b}`;
      const item = document.createElement("li");
      item.textContent = `${place}: ${this.describe(first)} meets ${this.describe(second)}`;
      return item;
    });
    find("collisions", HTMLElement).replaceChildren(...items);
  }

  /**
   * Goes to the nearest of some clocks in a direction, or says that there is none.
   * @param {number[]} clocks in order
   * @param {string} direction
   * @param {string} what
   */
  seek(clocks, direction, what) {
    const forward = direction === "next";
    const target = forward ? clocks.find((at) => at > this.clock) : clocks.filter((at) => at < this.clock).pop();
    this.go(target ?? this.clock);
    if (target === undefined) find("status", HTMLElement).append(` No ${forward ? "later" : "earlier"} ${what}.`);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    find("play", HTMLElement).setAttribute("aria-pressed", "false");
  }

  play() {
    this.go(this.clock === this.last ? 0 : this.clock);
    this.timer = setInterval(() => (this.clock < this.last ? this.go(this.clock + 1) : this.pause()), BEAT);
    find("play", HTMLElement).setAttribute("aria-pressed", "true");
  }

  /** @param {string} action */
  act(action) {
    const [wasPlaying, [direction, what]] = [this.timer !== 0, action.split("-")];
    this.pause();
    if (action === "play" && !wasPlaying) this.play();
    else if (action === "first") this.go(0);
    else if (what === "clock") this.go(this.clock + (direction === "next" ? 1 : -1));
    else if (what === "round") this.seek(this.exchange.rounds.map(([start]) => start), direction, what);
    else if (what === "collision") this.seek(this.exchange.collisions.map(([at]) => at), direction, what);
  }
}

/** @param {NodeListOf<Element>} traces */
function start(traces) {
  const [menu, slider] = [find("point", HTMLSelectElement), find("clock", HTMLInputElement)];
  let shown = 0;
  const load = () => {
    shown = menu.selectedIndex;
    return new Player(JSON.parse(traces[shown].textContent ?? ""));
  };
  let player = load();
  const reload = () => {
    player.pause();
    player = load();
  };
  menu.addEventListener("change", reload);
  // After Back or a reload, a browser may set the menu to its former choice without telling.
  addEventListener("pageshow", () => setTimeout(() => shown !== menu.selectedIndex && reload()));
  slider.addEventListener("input", () => {
    player.pause();
    player.go(slider.valueAsNumber);
  });
  for (const button of find("controls", HTMLElement).querySelectorAll("button")) {
    button.addEventListener("click", () => player.act(button.dataset.action ?? ""));
  }
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    // The table needs its arrows for scrolling. The menu is left with up and down.
    if (key.startsWith("Arrow") && target instanceof Element && target.closest("#results, #experiment")) return;
    // Some keyboards type brackets with Alt or AltGr.
    if (event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(key))) return;
    const action = key === " " && target === find("stage", SVGSVGElement) ? "play" : KEYS[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    player.act(action);
  });
}

const traces = document.querySelectorAll("script.trace");
if (traces.length > 0) start(traces);
