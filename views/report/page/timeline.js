// The timeline's zooming and picking. Its canvas holds only the lanes that are scrolled into view.

class Timeline {
  /** @param {TraceReport} report */
  constructor(report) {
    const { lanes, height } = layOutLanes(report);
    this.report = report;
    this.lanes = lanes;
    this.from = 0;
    this.to = 1;
    /** @type {PlacedSpan | undefined} */
    this.picked = undefined;
    /** @type {{start: number, now: number, pans: boolean} | undefined} */
    this.drag = undefined;
    this.canvas = make("canvas");
    this.canvas.style.height = `${Math.min(height, 520)}px`;
    const track = make("div", "", this.canvas);
    track.style.height = `${height}px`;
    this.scroller = make("div", "", track);
    this.scroller.id = "lanes";
    this.range = make("span", "faint");
    this.range.id = "range";
    this.details = make("div", "", make("p", "faint", "Click a span or an event."));
    this.details.id = "picked";
  }

  addToPage() {
    if (this.lanes.length === 0) return;
    const { spans, spanCount } = this.report;
    const section = addSection("timeline", "Timeline",
      "Drag to zoom, Shift-drag to move, Ctrl and the wheel to zoom at the pointer. " +
      "Under each thread's name are its events, and a strip that is darker where it wrote more.");
    if (spans.length < spanCount) {
      section.append(make("p", "level3",
        `It holds ${countText(spans.length)} of ${countText(spanCount)} spans, the longest of each kind. A gap need not be idle time.`));
    }
    const middle = () => (this.from + this.to) / 2;
    const tools = make("div", "tools", makeButton("Zoom in", () => this.scale(0.4, middle())),
      makeButton("Zoom out", () => this.scale(2.5, middle())),
      makeButton("Whole trace", () => this.showAll()), this.range);
    section.append(make("div", "card", tools, this.scroller, this.details));
    this.listen();
    this.showAll();
  }

  listen() {
    const { canvas } = this;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      this.drag = { start: event.offsetX, now: event.offsetX, pans: event.shiftKey };
    };
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = (event) => this.release(event);
    canvas.onpointercancel = () => (this.drag = undefined);
    canvas.ondblclick = () => this.showAll();
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.scale(1.003 ** event.deltaY, this.timeAt(event.offsetX));
    }, { passive: false });
    this.scroller.onscroll = () => this.paint();
    new ResizeObserver(() => this.paint()).observe(this.scroller);
  }

  /** @param {number} x */
  timeAt(x) {
    return this.from + (this.to - this.from) * x / this.canvas.clientWidth;
  }

  /** @param {PointerEvent} event */
  move(event) {
    if (!this.drag) {
      const { span, mark } = this.under(event);
      this.canvas.title = span ? `${span.name} ${span.text}` : mark?.text ?? "";
      return;
    }
    const moved = this.drag.pans ? this.timeAt(this.drag.now) - this.timeAt(event.offsetX) : 0;
    this.drag.now = event.offsetX;
    this.show(this.from + moved, this.to + moved);
  }

  /** @param {PointerEvent} event */
  release(event) {
    const { drag } = this;
    this.drag = undefined;
    if (!drag || drag.pans) return;
    if (Math.abs(event.offsetX - drag.start) > 4) {
      const ends = [this.timeAt(drag.start), this.timeAt(event.offsetX)];
      this.show(Math.min(...ends), Math.max(...ends));
      return;
    }
    const { span, mark } = this.under(event);
    if (span) this.pick(span);
    if (mark) this.pickMark(mark);
    this.paint();
  }

  /** @param {MouseEvent} event */
  under(event) {
    const y = event.offsetY + this.scroller.scrollTop;
    const lane = this.lanes.find(({ top, height }) => y >= top && y < top + height);
    if (!lane || event.offsetY < axisHeight) return {};
    const time = this.timeAt(event.offsetX);
    const reach = this.timeAt(4) - this.from;
    /** @type {<T extends {time: number, length?: number}>(items: T[]) => T | undefined} */
    const nearest = (items) => {
      const distance = (/** @type {{time: number, length?: number}} */ item) =>
        Math.max(0, item.time - time, time - item.time - (item.length ?? 0));
      return items.filter((item) => distance(item) <= reach).sort((a, b) => distance(a) - distance(b))[0];
    };
    if (y < lane.top + laneHeadHeight) return { mark: nearest(lane.marks) };
    return { span: nearest(lane.spans.filter(({ top }) => y >= top && y < top + rowHeight)) };
  }

  /** @param {PlacedSpan} span */
  pick(span) {
    this.picked = span;
    const where = `at ${durationText(span.time, 1000)} on ${this.report.threads[span.lane].name}`;
    this.details.replaceChildren(
      make("p", "", make("b", "", span.name), ` ${span.state || durationText(span.length)} `,
        make("span", "faint", where), " ", makeButton("Zoom to it", () => this.showSpan(span.serial))),
      make("p", "", span.text), make("code", "faint", this.report.command + span.command));
  }

  /** @param {Note} mark */
  pickMark({ level, time, text }) {
    this.picked = undefined;
    this.details.replaceChildren(
      make("p", "", make("b", `level${level}`, levelName(level)), ` at ${durationText(time, 1000)}`),
      make("p", "", text));
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  show(from, to) {
    const whole = Math.max(this.report.length, 100);
    const width = Math.min(Math.max(to - from, 100, whole / 1e12), whole * 1.02);
    this.from = Math.max(-whole * 0.01, Math.min((from + to - width) / 2, whole * 1.01 - width));
    this.to = this.from + width;
    this.range.textContent = `${durationText(width)} from ${durationText(Math.max(0, this.from), width / 100)}`;
    this.paint();
  }

  showAll() {
    this.show(-this.report.length, 2 * this.report.length);
  }

  /**
   * @param {number} factor
   * @param {number} time It stays where it is.
   */
  scale(factor, time) {
    this.show(time - (time - this.from) * factor, time + (this.to - time) * factor);
  }

  /**
   * @param {number} time
   * @param {number} length
   */
  showTime(time, length = this.report.length / 200) {
    this.show(time - length, time + 2 * length);
    document.getElementById("timeline")?.scrollIntoView();
  }

  /** @param {Note} mark */
  showMark(mark) {
    this.pickMark(mark);
    const lane = this.lanes.find(({ marks }) => marks.includes(mark));
    if (lane) this.scroller.scrollTop = lane.top - 200;
    this.showTime(mark.time);
  }

  /**
   * @param {number} serial
   * @returns {boolean} Whether the timeline has it.
   */
  showSpan(serial) {
    const span = this.lanes.flatMap((lane) => lane.spans).find((next) => next.serial === serial);
    if (!span) return false;
    this.pick(span);
    this.scroller.scrollTop = span.top - 250;
    this.showTime(span.time, span.length || undefined);
    return true;
  }

  paint() {
    const { canvas, drag } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    const painter = new LanePainter(pen, width, this.from, this.to);
    const { scrollTop } = this.scroller;
    painter.paintGrid(height);
    pen.translate(0, -scrollTop);
    for (const lane of this.lanes) {
      if (lane.top > scrollTop + height || lane.top + lane.height < scrollTop) continue;
      painter.paintHead(lane, this.report.length);
      for (const span of lane.spans) painter.paintSpan(span, false);
    }
    if (this.picked) painter.paintSpan(this.picked, true);
    pen.translate(0, scrollTop);
    painter.paintAxis();
    if (drag && !drag.pans) painter.fill(themeColour("slow"), drag.start, 0, drag.now - drag.start, height);
  }
}
