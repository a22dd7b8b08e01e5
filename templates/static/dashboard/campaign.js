// Show only the options of the chosen kind and recruiter.
const { task, via } = document.querySelector("main form").elements;
function showOptions() {
  for (const input of document.querySelectorAll("[data-for]")) {
    const owners = input.dataset.for.split(" ");
    input.closest(".field").hidden = !(owners.includes(task.value) || owners.includes(via.value));
  }
}
addEventListener("change", showOptions);
addEventListener("pageshow", showOptions);
showOptions();
