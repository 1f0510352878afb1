<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/isotherm">
    <file>about.ui</file>
    <file>banner.ui</file>
    <file>chip.ui</file>
    <file>clear-history.ui</file>
    <file>code-column.ui</file>
    <file>column-title.ui</file>
    <file>comparing.css</file>
    <file>fact.ui</file>
    <file>filter-bar.ui</file>
    <file>flame-tools.ui</file>
    <file>forwarded.css</file>
    <file>function-menu.ui</file>
    <file>functions-view.ui</file>
    <file>graph-tools.ui</file>
    <file>header-bar.ui</file>
    <file>metric-dialog.ui</file>
    <file>open-menu.ui</file>
    <file>past-run-row.ui</file>
    <file>past-runs.ui</file>
    <file>picture-frame.ui</file>
    <file>pictures.css</file>
    <file>preferences.ui</file>
    <file>problem-row.ui</file>
    <file>progress.ui</file>
    <file>recipe-form.ui</file>
    <file>record-page.ui</file>
    <file>recording-controls.ui</file>
    <file>run-bar.ui</file>
    <file>save-dialog.ui</file>
    <file>search-bar.ui</file>
    <file>shortcuts.ui</file>
    <file>source-pane.ui</file>
    <file>source.css</file>
    <file>start-page.ui</file>
    <file>status-line.ui</file>
    <file>summary-view.ui</file>
    <file>symbol-bar.ui</file>
    <file>tab.ui</file>
    <file>thread-chooser.ui</file>
    <file>thread-row.ui</file>
    <file>timeline-tools.ui</file>
    <file>tree-view.ui</file>
    <file>uncomposited.css</file>
    <file>verdict-bar.ui</file>
    <file>window.css</file>
    <file>window.ui</file>
    <file>workspace.ui</file>
  </gresource>
  <!-- The desktop's theme has the icon only if Isotherm is installed where the desktop looks. GTK
       looks here by itself; a folder added later would have it read the whole theme again. -->
  <gresource prefix="/org/gtk/libgtk/icons">
    <file alias="isotherm.svg">../data/icons/isotherm.svg</file>
  </gresource>
</gresources>
