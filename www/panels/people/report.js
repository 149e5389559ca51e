/** @import { PanelText } from "../../types.js" */
/** @import { Service } from "../service.js" */
/** @import { Question } from "../sheet.js" */
import { textField } from "../fields.js";

const MAX_REASON_LENGTH = 200;

/**
 * The question that reports a player to the host.
 * @param {Service} service
 * @param {PanelText["people"]} text
 * @param {string} player
 * @returns {Question}
 */
export function reportQuestion(service, text, player) {
  const { field, line } = textField(text.reason, MAX_REASON_LENGTH);
  return {
    verb: text.report,
    effect: text.reportEffect,
    extras: [line],
    field,
    act: () => service.ask({ type: "report", player, reason: field.value.trim() }),
    done: () => text.reported,
  };
}
