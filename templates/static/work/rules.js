// Answers at once what the server would say later. The rules and their words are the server's:
// see lib/phone_rules.py.

function problemWith(box, earlier, { patterns, messages }) {
  const text = box.value.trim().replace(/\s+/g, " ").normalize("NFC");
  const matches = (name, within = text) => within.match(new RegExp(patterns[name], "gu")) || [];
  const [mayRepeat, ...limits] = JSON.parse(box.dataset.rules);
  try {
    for (const [problem, pattern, least, most, shareOf] of limits) {
      const count = matches(pattern).length / (shareOf ? matches(shareOf).length || 1 : 1);
      if (count < least || count > most) return messages[problem].replace("{limit}", count < least ? least : most);
    }
    const spelling = matches("spelling", text.toLowerCase()).join("");
    if (earlier.includes(spelling) && !mayRepeat) return messages.repeat;
    earlier.push(spelling);
  } catch (error) {
    // An old browser does not know the pattern. The server still checks.
  }
  return text ? "" : messages.empty;
}

// Marks the problems as the server would, and tells whether there were none.
function passesRules(form) {
  const { sentenceRules, correct, choose } = form.parentNode.dataset;
  const summary = make("div", { className: "summary", tabIndex: -1 });
  summary.setAttribute("role", "alert");
  summary.append(make("p", { textContent: correct }));
  for (const old of all(".summary, [data-task] .error")) old.remove();
  const earlier = [];
  all(".row", form).forEach((row, n) => {
    const questions = isExcused(row) ? [] : all("textarea[data-rules], .scale", row);
    const failed = questions.filter((question) => {
      const isBox = question.matches("textarea");
      const problem = isBox ? problemWith(question, earlier, JSON.parse(sentenceRules)) : !one(":checked", question) && choose;
      if (!problem) return question.removeAttribute("aria-invalid");
      const id = `${(isBox ? question : one("input", question)).name}_error`;
      const error = make("p", { id, className: question.value ? "error" : "error missing", textContent: problem });
      question.setAttribute("aria-describedby", id);
      if (isBox) question.setAttribute("aria-invalid", "true");
      (isBox ? question.parentNode : question).append(error);
      return true;
    });
    if (failed.length) summary.append(make("a", { href: `#${row.id}`, textContent: n + 1 }));
  });
  if (!one("a", summary)) return true;
  form.before(summary);
  summary.focus();
  return false;
}
