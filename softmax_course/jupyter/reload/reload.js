// A saved notebook holds only the picture of each widget. When one is opened and its kernel still
// has the widgets, as after a reload of the page, they take the place of their pictures.
(() => {
  const MODULE = "__import__('sys').modules['softmax_course.figures.kernel']";

  async function revive(panel) {
    await Promise.all([panel.context.ready, panel.sessionContext.ready]);
    const kernel = panel.sessionContext.session?.kernel;
    if ((await kernel?.info)?.language_info.name !== "python") return;
    const question = { code: "", silent: true, user_expressions: { shown: `${MODULE}.shown()` } };
    const { content } = await kernel.requestExecute(question).done;
    const shown = content.user_expressions?.shown.data?.["application/json"] ?? {};
    for (const { model, outputArea } of panel.content.widgets ?? []) {
      if (!shown[model.id] || !outputArea || outputArea.future) continue; // or it has just been run
      const stills = shown[model.id].map((about) => `[${about}]`);
      const isOurs = ({ data, metadata }) => stills.includes(data?.["text/plain"]) || metadata?.softmax_course_live;
      // A view shows only in a trusted cell, and outputs that we did not make must not become so.
      const others = model.trusted ? model.outputs.toJSON().filter((output) => !isOurs(output)) : [];
      const code = `${MODULE}.show_again(${JSON.stringify(model.id)})`;
      outputArea.future = kernel.requestExecute({ code, silent: true }, false); // kept, to renew the still
      model.trusted = true;
      for (const output of others) model.outputs.add(output);
    }
  }

  const activate = ({ docRegistry }) =>
    docRegistry.addWidgetExtension("Notebook", { createNew: (panel) => void revive(panel) });
  const plugin = { id: "softmax-course-reload:revive", autoStart: true, activate };
  (window._JUPYTERLAB ??= {})["softmax-course-reload"] = { init() {}, get: async () => () => plugin };
})();
