// A student's page: the verdict appears as soon as there is one.

on("change", "input[data-most-mb]", (event, input) => {
  const most = input.dataset.mostMb;
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const advice = `That is more than ${most} MB. Leave out data, or clear large outputs.`;
  input.setCustomValidity(size > most * 2 ** 20 ? advice : "");
  input.reportValidity();
});

(async () => {
  for (let pause = 0; one("[data-wait]"); pause = Math.min(pause + 1000, 5000)) {
    await new Promise((resume) => setTimeout(resume, pause));
    try {
      const page = parsed(await (await fetch(one("[data-wait]").dataset.wait)).text());
      for (const part of page.querySelectorAll("[data-live]")) one(`#${part.id}`).replaceWith(part);
    } catch {
      // The server may be restarting. It has the work, and will grade it.
    }
  }
})();
