/**
 * Where a pointer is in an element's own pixels, from its top left. An event's `offsetX` is wrong under CSS `zoom`.
 * @param {HTMLElement} element
 * @param {{ clientX: number, clientY: number }} event
 * @returns {[x: number, y: number]}
 */
export function positionIn(element, { clientX, clientY }) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [
    ((clientX - left) * element.clientWidth) / width,
    ((clientY - top) * element.clientHeight) / height,
  ];
}
