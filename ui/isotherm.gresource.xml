<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/isotherm">
    <file>about.ui</file>
    <file>chip.ui</file>
    <file>column-title.ui</file>
    <file>fact.ui</file>
    <file>filter-bar.ui</file>
    <file>function-menu.ui</file>
    <file>functions-view.ui</file>
    <file>header-bar.ui</file>
    <file>metric-dialog.ui</file>
    <file>open-menu.ui</file>
    <file>preferences.ui</file>
    <file>problem-row.ui</file>
    <file>search-bar.ui</file>
    <file>start-page.ui</file>
    <file>summary-view.ui</file>
    <file>tab.ui</file>
    <file>thread-chooser.ui</file>
    <file>thread-row.ui</file>
    <file>tree-view.ui</file>
    <file>window.css</file>
    <file>window.ui</file>
    <file>workspace.ui</file>
  </gresource>
</gresources>
