<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/isotherm">
    <file>window.css</file>
  </gresource>
</gresources>
