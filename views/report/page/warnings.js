// Warnings and errors, with their search.

/**
 * @param {TraceReport} report
 * @param {Timeline} timeline
 */
function showWarnings(report, timeline) {
  const sorts = [report.criticals, report.errors, report.warnings];
  const marks = sorts.flatMap((sort) => sort.first).sort((a, b) => a.time - b.time);
  const section = addSection("warnings", "Warnings and errors", marks.length === 0 ? "There are none." : "");
  if (marks.length === 0) return;
  const rows = marks.map((mark) => {
    const thread = mark.lane === undefined ? "" : report.threads[mark.lane].name;
    const row = makeRow([durationText(mark.time, 1000), make("span", `level${mark.level}`, levelName(mark.level)),
      thread, mark.text]);
    row.className = "link";
    row.onclick = () => timeline.showMark(mark);
    return { row, text: `${levelName(mark.level)} ${thread} ${mark.text}`.toLowerCase() };
  });
  const all = sorts.reduce((sum, sort) => sum + sort.count, 0);
  const search = make("input");
  Object.assign(search, { id: "search", type: "search", placeholder: "Search", ariaLabel: "Search" });
  const found = make("span", "faint");
  const showMatches = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const { row, text } of rows) row.hidden = !words.every((word) => text.includes(word));
    found.textContent = `${countText(rows.filter(({ row }) => !row.hidden).length)} of ${countText(rows.length)}` +
      (rows.length < all ? `. These are the first of each level; the trace has ${countText(all)}.` : "");
  };
  search.oninput = showMatches;
  showMatches();
  section.append(make("div", "tools", search, found),
    makeTable(["At", "Level", "Thread", "Event"], rows.map(({ row }) => row)));
}
