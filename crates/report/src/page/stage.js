// Draws a network and the messages on it. In the page, player.js follows in the same module.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{ends: [number, number], points: Point[]}} Link */
/** @typedef {[span: number, pieces: number[], adds: boolean]} Cargo what a transfer of a collective carries */
/** @typedef {[clock: number, from: number, to: number, first: number, second: number]} Collision */
/**
 * @typedef {object} Traffic
 * @property {string} model
 * @property {string[]} tasks
 * @property {number[]} rounds the clock at which each starts, ascending
 * @property {[task: number, start: number, path: number[], cargo?: Cargo][]} messages in a collective, by start
 * @property {Collision[]} collisions in order of time
 * @property {[task: number, chunk: number, part: number][]} [pieces] of a collective
 * @property {number[][]} [ranks] of each of its tasks
 */
/**
 * @typedef {object} Scene
 * @property {Point} size
 * @property {number} radius
 * @property {[centre: Point, radius: number][]} discs
 * @property {string[]} discLabels
 * @property {{at: Point, state: string, label: string, name: string}[]} nodes
 * @property {Link[]} links
 * @property {Link[]} deadLinks
 * @property {Traffic} traffic
 */
/**
 * A message during one clock, in which it goes from one share of its path to another.
 * @typedef {{task: number, title: string, collides: boolean, path: number[], from: number, to: number}} Move
 */

const COLOURS = ["#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#999933", "#332288"];
/** Milliseconds that a hop takes on the screen. */
const HOP = 450;
/** The drawing is enlarged by this, since browsers round the size of tiny text. */
const ZOOM = 100;

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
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

/** The network and its messages, drawn. */
class Stage {
  /** @param {Scene} scene */
  constructor(scene) {
    const svg = byId("stage", SVGSVGElement);
    this.scene = scene;
    this.frame = 0;
    svg.replaceChildren();
    svg.setAttribute("viewBox", `0 0 ${scene.size[0] * ZOOM} ${scene.size[1] * ZOOM}`);
    for (const [at, radius] of scene.discs) shape(svg, "circle", { class: "disc", ...circle(at, radius) });
    /** @type {(link: Link, kind: string) => SVGElement} */
    const line = ({ points }, kind) =>
      shape(svg, "polyline", { class: kind, points: points.flat().map((at) => at * ZOOM).join(" ") });
    for (const link of scene.deadLinks) line(link, "link dead");
    /** @type {Map<string, {line: SVGElement, points: Point[]}>} */
    this.links = new Map();
    for (const link of scene.links) {
      const [a, b] = link.ends;
      const drawn = line(link, "link");
      this.links.set(`${a} ${b}`, { line: drawn, points: link.points });
      this.links.set(`${b} ${a}`, { line: drawn, points: [...link.points].reverse() });
    }
    /** @type {(parent: Element, at: Point, label: string) => void} */
    const write = (parent, at, label) => {
      const size = scene.radius * ZOOM * (parent === svg ? 0.95 : Math.min(0.95, 2.9 / label.length));
      shape(parent, "text", { x: at[0] * ZOOM, y: at[1] * ZOOM, "font-size": size }).textContent = label;
    };
    scene.discLabels.forEach((label, disc) => write(svg, scene.discs[disc][0], label));
    this.nodes = scene.nodes.map(({ at, state, label }) => {
      const node = shape(svg, "g", { class: `node ${state}` });
      const { cx, cy, r } = circle(at, scene.radius);
      if (state === "switch") shape(node, "rect", { x: cx - r, y: cy - 0.7 * r, width: 2 * r, height: 1.4 * r });
      else shape(node, "circle", { cx, cy, r });
      write(node, at, label);
      return node;
    });
    this.dots = shape(svg, "g", {});
  }

  /**
   * @param {Move[]} moves
   * @param {Collision[]} collisions
   * @param {Map<number, string>} marks a class for some nodes
   */
  show(moves, collisions, marks) {
    const { radius, traffic } = this.scene;
    for (const element of [...this.nodes, ...[...this.links.values()].map(({ line }) => line)]) {
      element.classList.remove("used", "colliding", "holder", "partial");
    }
    for (const [node, mark] of marks) this.nodes[node].classList.add(mark);
    for (const [, from, to] of collisions) {
      (traffic.model === "node" ? this.nodes[to] : this.links.get(`${from} ${to}`)?.line)?.classList.add("colliding");
    }
    this.dots.replaceChildren();
    /** @type {Map<string, number>} */
    const sharing = new Map();
    const moving = moves.map(({ task, title, collides, path, from, to }) => {
      const links = path.slice(1).flatMap((node, hop) => this.links.get(`${path[hop]} ${node}`) ?? []);
      for (const { line } of links) line.classList.add("used");
      const kind = collides ? "message colliding" : "message";
      const dot = shape(this.dots, "circle", { class: kind, fill: COLOURS[task % COLOURS.length] });
      shape(dot, "title", {}).textContent = title;
      const last = path.slice(-2).join(" ");
      const rank = sharing.get(last) ?? 0;
      sharing.set(last, rank + 1);
      return { dot, links, rank, from, to };
    });

    cancelAnimationFrame(this.frame);
    const began = matchMedia("(prefers-reduced-motion)").matches ? -HOP : performance.now();
    const move = () => {
      const done = Math.min((performance.now() - began) / HOP, 1);
      for (const { dot, links, rank, from, to } of moving) {
        const hops = (from + done * (to - from)) * links.length;
        const hop = Math.min(Math.floor(hops), links.length - 1);
        const place = circle(along(links[hop].points, hops - hop, radius * 1.25, rank * radius * 0.6), radius * 0.36);
        for (const [name, value] of Object.entries(place)) dot.setAttribute(name, String(value));
      }
      if (done < 1) this.frame = requestAnimationFrame(move);
    };
    move();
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
