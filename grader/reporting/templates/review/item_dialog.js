// The dialog that adds, changes or deletes a rubric item.

function countItemUses(item) {
  return learners.filter(learner => getDecision(learner, item.column).content.itemIds.includes(item.id)).length;
}

// Edit `item` of `column`, or a new item if it is undefined.
function openItemDialog(column, item) {
  const dialog = getElement("item-dialog");
  const form = dialog.querySelector("form");
  const fields = form.elements;
  fields.text.value = item?.text ?? "";
  fields.kind.value = item?.kind ?? "deduction";
  fields.points.value = item?.points ?? "";
  fields.points.max = maxPointsByColumn.get(column);
  // The default items stay, so that the keys 0 and 1 always mean the same.
  form.querySelector("[value=delete]").hidden = !item || [FULL_ITEM_ID, ZERO_ITEM_ID].includes(item.id);
  getElement("item-usage").textContent = item
    ? `Given to ${formatCount(countItemUses(item), "learner")} on this page. A change applies to everyone who has it, whoever marked them.`
    : "";
  form.onsubmit = ({submitter}) => {
    if (submitter.value === "delete") {
      reviseItem({...item, kind: "deleted"}, item);
      showStatus("Deleted the item. An answer that had no other is unmarked. Press U to undo.");
    } else if (submitter.value === "save") {
      // The id sorts by time, between those of the two default items.
      const id = item?.id ?? `i${createRevision().slice(1)}${crypto.getRandomValues(new Uint16Array(1))[0]}`;
      const text = fields.text.value.trim();
      const revised = {id, column, text, kind: fields.kind.value, points: roundPoints(fields.points.valueAsNumber)};
      reviseItem(revised, item ?? {...revised, kind: "deleted"});
    }
  };
  dialog.showModal();
}
