// Sorts the tables, opens a workload, and copies its patch. Each row with its details is one tbody.
function keyOf(body, column) {
  const cell = body.rows[0].cells[column];
  return 'number' in cell.dataset ? Number(cell.dataset.number) : cell.dataset.key ?? cell.textContent;
}

function sortBy(heading) {
  const table = heading.closest('table');
  const rows = [...table.tBodies].map(body => ({body, key: keyOf(body, heading.cellIndex)}));
  const numbers = rows.length > 0 && typeof rows[0].key === 'number';
  const ascending = heading.ariaSort ? heading.ariaSort === 'descending' : !numbers;
  rows.sort((a, b) => (numbers ? a.key - b.key : a.key.localeCompare(b.key)) * (ascending ? 1 : -1));
  table.querySelectorAll('th').forEach(other => other.removeAttribute('aria-sort'));
  heading.ariaSort = ascending ? 'ascending' : 'descending';
  rows.forEach(row => table.append(row.body));
}

function toggle(button) {
  const detail = button.closest('tr').nextElementSibling;
  detail.hidden = !detail.hidden;
  button.ariaExpanded = String(!detail.hidden);
}

// A mail program's viewer may refuse the clipboard. The text is then left selected.
async function copy(button) {
  const patch = button.previousElementSibling;
  getSelection().selectAllChildren(patch);
  try {
    await navigator.clipboard.writeText(patch.textContent);
    button.textContent = 'Copied';
  } catch {
    button.textContent = 'Selected';
  }
}

document.addEventListener('click', ({target}) => {
  if (target.matches('th button')) sortBy(target.parentElement);
  if (target.matches('.open')) toggle(target);
  if (target.matches('.copy')) copy(target);
});
