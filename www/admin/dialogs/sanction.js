// The forms that ban or mute someone.

/** @import { Context, Part, Person, Target } from "../types.js" */
import { h } from "../../dom.js";
import { DAY, HOUR, MINUTE, YEAR } from "../format.js";
import { countOthersAt } from "../networks.js";
import { confirmAction } from "../ui/dialog.js";
import { checkbox, choice, exactInput, field } from "../ui/form.js";
import { code, facts, phrase } from "../ui/parts.js";

/** @typedef {"bans" | "mutes"} Kind */

const DURATIONS = [10 * MINUTE, HOUR, DAY, 7 * DAY, 30 * DAY, YEAR];
const USUAL_DURATION = { bans: DAY, mutes: HOUR };
const LONGEST_REASON = 200;

/**
 * The fields that every sanction has.
 * @param {Context} context
 * @param {number[]} durations
 * @param {number} usual
 */
export function termsFields({ text, format }, durations, usual) {
  const duration = choice(
    text.sanction.duration,
    durations.map((seconds) => [seconds, format.duration(seconds)]),
    usual,
  );
  const reason = h("input", { maxLength: LONGEST_REASON, autocomplete: "off" });
  return {
    nodes: [duration.node, field(text.sanction.reason, reason)],
    value: () => ({ seconds: duration.value(), reason: reason.value.trim() || undefined }),
  };
}

/**
 * A line that says how many other people a sanction on an address would reach.
 * @param {Context} context
 */
function bystanderWarning({ api, text }) {
  const words = text.sanction;
  const node = h("p", { role: "status" });
  let latest = 0;
  return {
    node,
    /**
     * @param {string} address
     * @param {string} player
     */
    async check(address, player) {
      const turn = ++latest;
      const others = await countOthersAt(api, address, player).catch(() => ({ count: 0, isExact: false }));
      if (turn !== latest) return;
      node.className = others?.count === 0 && others.isExact ? "hint" : "warning";
      if (!others) node.textContent = "";
      else if (others.count) node.textContent = words.shared(others.count, others.isExact);
      else node.textContent = others.isExact ? words.unshared : words.uncounted;
    },
  };
}

/**
 * @param {Context} context
 * @param {Kind} kind
 * @param {{ title: Part[], fields: Part[], target(): Target }} form
 */
function confirmSanction(context, kind, { title, fields, target }) {
  const { api, text, format } = context;
  const terms = termsFields(context, DURATIONS, USUAL_DURATION[kind]);
  confirmAction(context, {
    title,
    body: [...fields, ...terms.nodes],
    verb: text[kind].verb,
    isHarsh: true,
    send: () => api.post(kind, { ...target(), ...terms.value() }),
    done: ({ name, player, address, at, until }) =>
      phrase(text[kind].done, { name: name || player || address, time: format.duration(until - at) }),
  });
}

/**
 * @param {Context} context
 * @param {Kind} kind
 * @param {Person} person
 */
export function sanctionPerson(context, kind, { player, name, address, game, room }) {
  const { text } = context;
  const byAddress = checkbox(...phrase(text.sanction.byAddress, { address: code(address ?? "") }));
  const onlyHere = checkbox(...phrase(text.sanction.onlyHere, { room }));
  const warning = bystanderWarning(context);
  if (address) warning.check(address, player);
  confirmSanction(context, kind, {
    title: phrase(text[kind].title, { name: name || player }),
    fields: [
      facts(code(player)),
      h("div", "", ...(address ? [byAddress.node, warning.node] : []), onlyHere.node),
    ],
    target: () => ({
      player,
      name: name || undefined,
      ...(byAddress.input.checked && { address }),
      ...(onlyHere.input.checked && { game, room }),
    }),
  });
}

/**
 * Bans an id or an address that the host types.
 * @param {Context} context
 */
export function banByHand(context) {
  const words = context.text.sanction;
  const player = exactInput({ placeholder: "g-…" });
  const address = exactInput({ placeholder: "192.0.2.7" });
  const warning = bystanderWarning(context);
  // A Japanese keyboard may type digits and dots in full width.
  const typed = (/** @type {HTMLInputElement} */ input) => input.value.normalize("NFKC").trim();
  player.onchange = address.oninput = () => warning.check(typed(address), typed(player));
  confirmSanction(context, "bans", {
    title: [words.byHand],
    fields: [field(words.player, player), field(words.address, address, words.addressHint), warning.node],
    target() {
      if (!typed(player) && !typed(address)) throw new Error(words.needsTarget);
      return { player: typed(player) || undefined, address: typed(address) || undefined };
    },
  });
}
