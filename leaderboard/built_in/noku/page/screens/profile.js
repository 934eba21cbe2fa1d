// The player's card, record, badges and looks.

import { NOKU } from "../../../../rules/index.js";
import { editCard, editLabel } from "../../../../static/ui/card-editor.js";
import { h, show } from "../../../../static/ui/dom.js";
import { watchMe } from "../../../../static/ui/me.js";
import { keptPlace } from "../../../../static/ui/place.js";
import { playerCard } from "../../../../static/ui/player.js";
import { go } from "../../../../static/ui/router.js";
import { chooseSigner } from "../../../../static/ui/sign-in.js";
import { streaksOf } from "../../../../static/ui/streaks.js";
import { ownHonours } from "../../../../static/ui/tournaments/honours.js";
import { lookPicker } from "../look-picker.js";
import { badge } from "../parts.js";
import { counting, profile } from "../profile.js";
import { LEVEL_NAMES } from "../wording.js";

export function profileScreen({ argument, signal }) {
  const record = profile.get();
  const { rounds, wins, bestScores, badges } = record;
  const { streak, bestStreak } = streaksOf(record);
  const identity = h("div", { class: "panel spread" });
  const action = (label, onclick) => h("button", { class: "button slim", onclick }, label);
  const drawIdentity = (me) =>
    me
      ? show(identity, playerCard(me), action(editLabel(me), editCard))
      : show(
          identity,
          h("p", { class: "muted" }, "Put a card beside your scores."),
          action("Sign in", chooseSigner),
        );
  signal.addEventListener("abort", watchMe(drawIdentity));
  const redraw = () => go(argument ? `profile/${argument}` : "profile");
  signal.addEventListener("abort", profile.onChange(redraw));
  counting.addEventListener("count", redraw, { signal });
  const looks = lookPicker(badges, signal);
  if (argument === "looks" && !keptPlace("top"))
    queueMicrotask(() => {
      looks.focus({ preventScroll: true });
      looks.scrollIntoView();
    });
  return h(
    "div",
    { class: "stack narrow" },
    h("h1", null, "Profile"),
    identity,
    ownHonours(signal),
    figures([
      ["Rounds", rounds],
      ["Wins", wins],
      ["Streak", streak],
      ["Best streak", bestStreak],
    ]),
    h("h2", { class: "eyebrow" }, "Best scores"),
    figures(NOKU.levels.map((level) => [LEVEL_NAMES[level], bestScores[level] ?? "–"])),
    h("h2", { class: "eyebrow" }, `Badges · ${badges.length} of ${NOKU.badges.length}`),
    h(
      "ul",
      { class: "badges" },
      NOKU.badges.map((id) => badge(id, badges.includes(id))),
    ),
    looks,
    h("p", { class: "muted small" }, "Your record, badges and look are kept in this browser. Practice counts."),
  );
}

const figures = (pairs) =>
  h(
    "dl",
    { class: "figures" },
    pairs.map(([name, value]) => h("div", null, h("dt", null, name), h("dd", null, value))),
  );
