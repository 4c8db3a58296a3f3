// Read a number as people type it.
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/;
const GROUPED = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
const GROUPED_WITH_POINTS = /^[-+]?[1-9]\d{0,2}(\.\d{3})+,\d+$/;

function decimals(text) {
  const spellings = [text.replace(",", ".")];
  if (GROUPED.test(text)) spellings.push(text.replaceAll(",", ""));
  if (GROUPED_WITH_POINTS.test(text)) spellings.push(text.replaceAll(".", "").replace(",", "."));
  return spellings.filter((spelling) => DECIMAL.test(spelling)).map(Number);
}

// Returns every value the text could mean: "1,250" is two numbers, depending on the country.
export function readings(typed, { percent = false } = {}) {
  const text = typed
    .replace(/10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)/, "10^$1")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[−–]/g, "-")
    .replace(/\s/g, "")
    .replace(/(^|[x×*·])10(?:\^|\*\*)\(?([-+]?\d+)\)?$/, (_, times, power) =>
      times ? `e${power}` : `1e${power}`,
    );
  if (text.endsWith("%")) return decimals(text.slice(0, -1)).map((value) => value / 100);
  const [top, bottom = "1", extra] = text.split(/[/⁄]/);
  if (extra !== undefined) return [];
  const values = decimals(top).flatMap((a) => decimals(bottom).map((b) => a / b));
  // Asked for a percentage, people often leave the sign off.
  return values.flatMap((v) => (percent ? [v, v / 100] : [v])).filter(Number.isFinite);
}

export function isClose(value, key, tolerance) {
  return Math.abs(value - key) <= tolerance + 1e-12 * Math.abs(key);
}
