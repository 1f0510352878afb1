<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/isotherm">
    <file>about.ui</file>
    <file>preferences.ui</file>
    <file>window.css</file>
  </gresource>
</gresources>
