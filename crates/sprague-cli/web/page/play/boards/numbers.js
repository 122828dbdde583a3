// Positions that are lists of small numbers.

/**
 * The numbers in text such as `3 5 7`, or null if it is anything else or one is over `most`.
 * @param {string} text
 * @param {number} most
 */
export function numbersIn(text, most) {
  const numbers = /^\d+( \d+)*$/.test(text) ? text.split(" ").map(Number) : null;
  return numbers?.every((number) => number <= most) ? numbers : null;
}

/** @param {number} count */
export function range(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/** @param {number[]} numbers */
export function total(numbers) {
  return numbers.reduce((sum, number) => sum + number, 0);
}
