// Steps through a traced exchange or collective. It counts no collisions itself: they come with the data.

/** Milliseconds between clocks when playing. */
const BEAT = 800;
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
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The terms of one piece that each node holds after a step. A piece that is only copied has one term.
 * @param {Traffic} traffic
 * @param {number} piece
 * @param {number} step
 * @returns {{terms: Map<number, number>, whole: number}}
 */
function holdings({ messages, ranks }, piece, step) {
  const own = messages.filter(([, , , cargo]) => cargo?.[1].includes(piece));
  const isSum = own.some(([, , , cargo]) => cargo?.[2]);
  // Each rank has a term of a sum. Any other piece begins at the sender of its earliest transfer.
  const first = isSum ? (ranks?.[own[0][0]] ?? []) : [own[0][2][0]];
  const terms = new Map(first.map((node) => [node, 1]));
  // A transfer takes what its sender holds when it leaves, and arrives just before the next step after its span.
  const events = own.flatMap(([, start, path, cargo]) => {
    const load = { terms: 0, adds: cargo?.[2] };
    const arrival = { at: start + (cargo?.[0] ?? 1) - 0.5, node: path[path.length - 1], load, leaves: false };
    return [{ at: start, node: path[0], load, leaves: true }, arrival];
  });
  for (const { node, load, leaves } of events.filter(({ at }) => at < step + 1).sort((a, b) => a.at - b.at)) {
    if (leaves) load.terms = terms.get(node) ?? 0;
    else terms.set(node, load.terms + (load.adds ? (terms.get(node) ?? 0) : 0));
  }
  return { terms, whole: first.length };
}

/** The current clock of one exchange or collective, and the ways to change it. */
class Player {
  /** @param {Scene} scene */
  constructor(scene) {
    const { messages, collisions, rounds, model, pieces, tasks } = scene.traffic;
    this.scene = scene;
    this.stage = new Stage(scene);
    this.timer = 0;
    this.clock = 0;
    /** Until the reader has moved, the next collision may be one of clock 0. */
    this.isFresh = true;
    const clocks = messages.reduce((end, [, start, path, cargo]) => Math.max(end, start + (cargo?.[0] ?? path.length - 1)), 0);
    this.last = Math.max(clocks - 1, 0);
    byId("clock", HTMLInputElement).max = String(this.last);
    byId("player", HTMLElement).className = pieces ? "of-collective" : "of-exchange";
    const hasParts = pieces?.some(([, , part]) => part > 0);
    const names = (pieces ?? []).map(
      ([task, chunk, part]) => `chunk ${chunk}${hasParts ? `, part ${part}` : ""}${tasks.length > 1 ? ` of task ${task}` : ""}`,
    );
    byId("piece", HTMLSelectElement).replaceChildren(...[...names, "all chunks"].map((name) => new Option(name)));
    byId("totals", HTMLElement).textContent = pieces
      ? `In all: ${counted(messages.length, "message")}, ${counted(clocks, "step")}.`
      : `In all: ${counted(messages.length, "message")}, ${rounds.length > 1 ? `${rounds.length} rounds, ` : ""}` +
        `${counted(clocks, "clock")}, ${counted(collisions.length, "collision")} (${model} model).`;
  }

  /**
   * @param {number} message
   * @returns {string}
   */
  describe(message) {
    const { nodes, traffic } = this.scene;
    const [task, , path] = traffic.messages[message];
    const name = traffic.tasks.length > 1 ? ` (task ${traffic.tasks[task]})` : "";
    return `${nodes[path[0]].name} to ${nodes[path[path.length - 1]].name}${name}`;
  }

  /**
   * The messages that are under way now. Those of an exchange make one hop in a clock.
   * @param {Collision[]} collisions
   * @param {number | undefined} piece the only one to show
   * @returns {Move[]}
   */
  moves(collisions, piece) {
    const colliding = new Set(collisions.flatMap(([, , , first, second]) => [first, second]));
    return this.scene.traffic.messages.flatMap(([task, start, path, cargo], index) => {
      const [done, span] = [this.clock - start, cargo?.[0] ?? path.length - 1];
      if (done < 0 || done >= span || (piece !== undefined && !cargo?.[1].includes(piece))) return [];
      const way = cargo ? { path, from: done / span, to: (done + 1) / span } : { path: path.slice(done, done + 2), from: 0, to: 1 };
      return [{ task, title: this.describe(index), collides: colliding.has(index), ...way }];
    });
  }

  /**
   * Shows a step of a collective, and tells of it.
   * @returns {string}
   */
  showStep() {
    const { traffic } = this.scene;
    const menu = byId("piece", HTMLSelectElement);
    const piece = menu.selectedIndex < (traffic.pieces?.length ?? 0) ? menu.selectedIndex : undefined;
    const moves = this.moves([], piece);
    const { terms, whole } = piece === undefined ? { terms: [], whole: 1 } : holdings(traffic, piece, this.clock);
    const marks = new Map([...terms].map(([node, held]) => [node, held === whole ? "holder" : "partial"]));
    this.stage.show(moves, [], marks);
    const holders = [...marks.values()].filter((mark) => mark === "holder").length;
    const held = `${whole > 1 ? "the whole sum of " : ""}${menu.value} is at ${counted(holders, "node")}`;
    return `Step ${this.clock}: ${counted(moves.length, "message")} moving.${piece === undefined ? "" : ` After it, ${held}.`}`;
  }

  /**
   * Shows a clock of an exchange, and tells of it.
   * @returns {string}
   */
  showClock() {
    const { model, rounds } = this.scene.traffic;
    const collisions = this.scene.traffic.collisions.filter(([at]) => at === this.clock);
    const moves = this.moves(collisions, undefined);
    this.stage.show(moves, collisions, new Map());
    const items = collisions.map(([, from, to, first, second]) => {
      const [a, b] = [from, to].map((node) => this.scene.nodes[node].name);
      const place = model === "node" ? `Node ${b}` : `Link ${a} ${model === "half-duplex" ? "↔" : "→"} ${b}`;
      const item = document.createElement("li");
      item.textContent = `${place}: ${this.describe(first)} meets ${this.describe(second)}`;
      return item;
    });
    byId("collisions", HTMLElement).replaceChildren(...items);
    const round = rounds.length > 1 ? `, round ${rounds.filter((start) => start <= this.clock).length} of ${rounds.length}` : "";
    return `Clock ${this.clock}${round}: ${counted(moves.length, "message")} moving, ${counted(collisions.length, "collision")}.`;
  }

  /** @param {number} clock */
  go(clock) {
    this.clock = Math.min(Math.max(clock, 0), this.last);
    byId("clock", HTMLInputElement).value = String(this.clock);
    byId("status", HTMLElement).textContent = this.scene.traffic.pieces ? this.showStep() : this.showClock();
  }

  /**
   * Goes to the nearest of some clocks in a direction, or says that there is none.
   * @param {number[]} clocks in order
   * @param {string} direction
   * @param {string} what
   */
  seek(clocks, direction, what) {
    const forward = direction === "next";
    const after = this.isFresh && this.clock === 0 && what === "collision" ? -1 : this.clock;
    const target = forward ? clocks.find((at) => at > after) : clocks.filter((at) => at < this.clock).pop();
    this.go(target ?? this.clock);
    if (target === undefined) byId("status", HTMLElement).append(` No ${forward ? "later" : "earlier"} ${what}.`);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    byId("play", HTMLElement).setAttribute("aria-pressed", "false");
  }

  play() {
    this.go(this.clock === this.last ? 0 : this.clock);
    this.timer = setInterval(() => (this.clock < this.last ? this.go(this.clock + 1) : this.pause()), BEAT);
    byId("play", HTMLElement).setAttribute("aria-pressed", "true");
  }

  /** @param {string} action */
  act(action) {
    const [wasPlaying, [direction, what]] = [this.timer !== 0, action.split("-")];
    this.pause();
    if (action === "play" && !wasPlaying) this.play();
    else if (action === "first") this.go(0);
    else if (what === "clock") this.go(this.clock + (direction === "next" ? 1 : -1));
    else if (what === "round") this.seek(this.scene.traffic.rounds, direction, what);
    else if (what === "collision") this.seek(this.scene.traffic.collisions.map(([at]) => at), direction, what);
    this.isFresh = action === "first";
  }
}

/** @param {NodeListOf<Element>} traces */
function start(traces) {
  const [menu, slider] = [byId("point", HTMLSelectElement), byId("clock", HTMLInputElement)];
  // The page's entry in the history keeps the choice through a reload and Back.
  const remember = () => history.replaceState({ shown: menu.selectedIndex }, "");
  const load = () => {
    const loaded = new Player(JSON.parse(traces[menu.selectedIndex].textContent ?? ""));
    loaded.go(0);
    remember();
    return loaded;
  };
  menu.selectedIndex = Math.min(history.state?.shown ?? 0, traces.length - 1);
  let player = load();
  menu.addEventListener("change", () => {
    player.pause();
    player = load();
  });
  addEventListener("hashchange", remember);
  byId("piece", HTMLSelectElement).addEventListener("change", () => player.go(player.clock));
  slider.addEventListener("input", () => {
    player.pause();
    player.go(slider.valueAsNumber);
  });
  for (const button of byId("controls", HTMLElement).querySelectorAll("button")) {
    button.addEventListener("click", () => player.act(button.dataset.action ?? ""));
  }
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    // The table needs its arrows for scrolling. The menu is left with up and down.
    if (key.startsWith("Arrow") && target instanceof Element && target.closest("#results, #experiment")) return;
    // Some keyboards type brackets with Alt or AltGr.
    if (event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(key))) return;
    const action = key === " " && target === byId("stage", SVGSVGElement) ? "play" : KEYS[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    player.act(action);
    byId("player", HTMLElement).scrollIntoView({ block: "nearest" });
  });
}

const traces = document.querySelectorAll("script.trace");
if (traces.length > 0) start(traces);
