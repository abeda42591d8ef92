// What the course adds to jupyterlab-deck: every key moves one step, slides have numbers and text
// of their own, and a show belongs to the notebook that it was started in. The deck shows the
// slide that holds the active cell.
(() => {
  const STEPS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
  const TEXT_BOXES = ".cm-content, input[type=text]";
  const style = new URL("show.css", document.currentScript.src);

  const kind = (cell) => cell.model.getMetadata("slideshow")?.slide_type;
  const tagged = (cell, ...tags) => !!cell?.model.getMetadata("tags")?.some((tag) => tags.includes(tag));

  // A step is a list of cell numbers. A cell with no slide type belongs to the step before it.
  function stepsOf(notebook) {
    const steps = [];
    notebook.widgets.forEach((cell, index) => {
      if (["skip", "notes"].includes(kind(cell))) return;
      if (kind(cell) || !steps.length) steps.push([]);
      steps.at(-1).push(index);
    });
    return steps;
  }

  function move(notebook, by) {
    const steps = stepsOf(notebook);
    const now = steps.findLastIndex(([first]) => first <= notebook.activeCellIndex);
    const next = Math.min(Math.max(now + by, 0), steps.length - 1);
    notebook.deselectAll();
    notebook.mode = "command";
    // A double click turns a slide's text into its Markdown source.
    for (const cell of notebook.widgets) if (cell.model.type === "markdown") cell.rendered = true;
    notebook.activeCellIndex = steps[next].at(-1);
    notebook.activeCell.node.focus({ preventScroll: true });
  }

  // Tells show.css what each cell is. Opens the code that a reader's copy keeps collapsed, brings
  // back the cells that the windowing mode "full" takes off the page, and returns the way back.
  function unfold(notebook) {
    const config = notebook.notebookConfig;
    if (config.windowingMode === "full") notebook.notebookConfig = { ...config, windowingMode: "none" };
    notebook.widgets.forEach((cell, index, all) => {
      cell.toggleClass("output-only", tagged(cell, "output-only"));
      cell.toggleClass("poll", tagged(all[index + 1], "exercise"));
      cell.toggleClass("answer", tagged(cell, "solution", "seen"));
    });
    const shown = stepsOf(notebook).flat().map((index) => notebook.widgets[index]);
    const collapsed = shown.filter((cell) => cell.inputHidden);
    for (const cell of collapsed) cell.inputHidden = false;
    return () => {
      for (const cell of collapsed) cell.inputHidden = true;
      notebook.notebookConfig = config;
    };
  }

  // Puts each cell's slide text at its top, and returns the way back.
  function addTexts({ rendermime, widgets }) {
    const added = widgets.flatMap((cell) => {
      const source = cell.model.getMetadata("slideshow")?.text;
      if (!source) return [];
      const text = rendermime.createRenderer("text/markdown");
      text.node.classList.add("slide-text", "jp-MarkdownOutput");
      text.renderModel(rendermime.createModel({ data: { "text/markdown": source }, trusted: false }));
      cell.layout.insertWidget(0, text);
      return [text];
    });
    return () => added.forEach((text) => text.dispose());
  }

  // Keeps "7 / 19" in a corner, and returns the way back.
  function addNumber(notebook) {
    const corner = Object.assign(document.createElement("div"), { className: "slide-number" });
    const count = () => {
      const firsts = stepsOf(notebook).map(([first]) => first);
      const slides = firsts.filter((first, n) => !n || kind(notebook.widgets[first]) !== "fragment");
      corner.textContent = `${slides.findLastIndex((first) => first <= notebook.activeCellIndex) + 1} / ${slides.length}`;
    };
    count();
    notebook.activeCellChanged.connect(count);
    notebook.parent.node.append(corner);
    return () => {
      notebook.activeCellChanged.disconnect(count);
      corner.remove();
    };
  }

  function activate({ commands, shell }) {
    let panel, waysBack; // of the show that the user asked for
    let tabbed = false; // whoever reaches a control with Tab means to work it with the keys
    const isOn = () => !!document.body.dataset.jpDeckMode;
    const stop = () => commands.execute("deck:stop");

    commands.commandExecuted.connect((_, { id }) => {
      if (!["deck:start", "deck:toggle"].includes(id) || panel) return;
      panel = shell.currentWidget;
      const notebook = panel.content;
      if (!notebook?.activeCell) return;
      commands.execute("notebook:expand-all-headings");
      // Run All leaves the last cell active, and a talk does not begin there.
      const past = notebook.activeCellIndex > stepsOf(notebook).flat().at(-1);
      move(notebook, past ? -Infinity : 0);
      waysBack = [unfold(notebook), addTexts(notebook), addNumber(notebook)];
    });
    new MutationObserver(() => {
      // The deck stores "show is on" in the user's settings, and would resume it in any notebook.
      if (isOn()) return panel || stop();
      if (waysBack && !panel.isDisposed) {
        const notebook = panel.content;
        for (const undo of waysBack) undo();
        requestAnimationFrame(() => notebook.scrollToItem(notebook.activeCellIndex, "center"));
      }
      panel = waysBack = null;
    }).observe(document.body, { attributeFilter: ["data-jp-deck-mode"] });
    shell.currentChanged?.connect(() => isOn() && shell.currentWidget !== panel && stop());

    // These listen before JupyterLab and the widgets do.
    const during = (type, listener) =>
      addEventListener(type, (event) => waysBack && listener(event), { capture: true });
    const take = (event) => (event.preventDefault(), event.stopPropagation());
    during("pointerdown", () => (tabbed = false));
    during("dblclick", (event) => event.target.closest(".slide-text") && take(event)); // it has no editor
    during("keyup", ({ key, target }) => key === "Enter" && !tabbed && target.matches("input") && target.blur());
    during("keydown", (event) => {
      const { key, target } = event;
      const elsewhere = target.closest(".jp-Dialog, .lm-Menu, .jp-ModalCommandPalette");
      if (elsewhere || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
      tabbed ||= key === "Tab";
      const inControl = target.matches(TEXT_BOXES) || (tabbed && target.closest(".jp-OutputArea, button"));
      if (key === "Escape" && !target.matches(".cm-content")) {
        take(event);
        stop();
      } else if (key in STEPS && (!inControl || key.startsWith("Page"))) {
        take(event);
        tabbed = false;
        move(panel.content, key === " " && event.shiftKey ? -1 : STEPS[key]);
      } else if (key.length === 1 && !inControl) {
        event.stopPropagation(); // a clicker's blanking button sends B, which would add a cell
      }
    });
    during("click", (event) => {
      const arrow = event.target.closest(".jp-deck-mod-direction-forward, .jp-deck-mod-direction-back");
      if (!arrow) return;
      take(event);
      move(panel.content, arrow.matches(".jp-deck-mod-direction-back") ? -1 : 1);
    });

    const scale = () => document.body.style.setProperty("--stage", Math.min(innerWidth / 1280, innerHeight / 720));
    addEventListener("resize", scale);
    scale();
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: style }));
  }

  // JupyterLab loads an extension through this interface, so no build step is needed.
  const plugin = { id: "softmax-course-slides:show", autoStart: true, activate };
  (window._JUPYTERLAB ??= {})["softmax-course-slides"] = { init() {}, get: async () => () => plugin };
})();
