// Elements, numbers and colours. A trace's text reaches the page only through text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
function make(tag, classes = "", ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  element.append(...children);
  return element;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Adds a section, and its entry in the contents.
 * @param {string} id
 * @param {string} title
 * @param {string} hint
 */
function addSection(id, title, hint = "") {
  const link = make("a", "", title);
  link.href = `#${id}`;
  byId("contents").append(link);
  const section = make("section", "", make("h2", "", title));
  if (hint) section.append(make("p", "faint", hint));
  section.id = id;
  return byId("report").appendChild(section);
}

/**
 * @param {string} label
 * @param {() => void} act
 */
function makeButton(label, act) {
  const button = make("button", "", label);
  button.onclick = act;
  return button;
}

/**
 * @param {(Node | string)[]} cells
 * @param {"td" | "th"} tag
 */
function makeRow(cells, tag = "td") {
  return make("tr", "", ...cells.map((cell) => make(tag, "", cell)));
}

/**
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 */
function makeTable(headings, rows) {
  return make("div", "card scroll", make("table", "", makeRow(headings, "th"), ...rows));
}

/** @param {number} count */
function countText(count) {
  return count.toLocaleString("en-US");
}

/**
 * @param {number} nanoseconds
 * @param {number} precision The step that must still show, for an axis.
 */
function durationText(nanoseconds, precision = Math.abs(nanoseconds) / 200) {
  const size = Math.abs(nanoseconds);
  const power = size >= 999.5e6 ? 3 : size >= 999.5e3 ? 2 : size >= 999.5 ? 1 : 0;
  const digits = Math.ceil(3 * power - Math.log10(Math.max(precision, 1)) - 1e-9);
  const number = (nanoseconds / 1000 ** power).toFixed(Math.max(0, digits));
  return size === 0 ? "0" : `${number} ${["ns", "\u00b5s", "ms", "s"][power]}`;
}

/**
 * Round numbers from `from` to `to`, at most about `count`.
 * @param {number} from
 * @param {number} to
 * @param {number} count
 */
function timeTicks(from, to, count) {
  const least = Math.max(1, (to - from) / Math.max(1, count));
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * ([1, 2, 5].find((times) => decade * times >= least) ?? 10);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, i) => {
    const v = (first + i) * step;
    return { v, label: durationText(v, step) };
  });
}

/** @param {string} name One of page.css. */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

const barLightness = themeColour("bar-lightness");

/** @param {number} index */
function kindColour(index) {
  return `hsl(${(215 + index * 137.5) % 360} 55% ${barLightness})`;
}

/** @param {number} level */
function levelName(level) {
  return ["always", "critical", "error", "warning", "info", "verbose"][level] ?? `level ${level}`;
}
