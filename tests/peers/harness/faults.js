// Sentences for what makes a round's figures unfit to compare. Each function gives a list of none or one.

const RATE_TOLERANCE = 0.03;

export function missedRate(what, measured, wanted) {
  return Math.abs(measured / wanted - 1) <= RATE_TOLERANCE
    ? []
    : [`${measured.toFixed(1)} ${what} a second, not ${wanted}`];
}

export function wrongCount(what, counted, wanted) {
  return counted === wanted ? [] : [`${counted} ${what}, not ${wanted}`];
}
