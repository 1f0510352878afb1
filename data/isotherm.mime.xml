<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-isotherm">
    <comment>Isotherm profile</comment>
    <magic priority="80">
      <match type="string" offset="0" value="\x89Isotherm\r\n\x1a"/>
    </magic>
    <glob pattern="*.isotherm"/>
  </mime-type>

  <mime-type type="application/x-perf-data">
    <comment>perf recording</comment>
    <magic priority="80">
      <match type="string" offset="0" value="PERFILE2"/>
      <match type="string" offset="0" value="2ELIFREP"/>
    </magic>
    <glob pattern="perf.data" weight="80"/>
    <glob pattern="perf.data.old" weight="80"/>
  </mime-type>

  <!-- KDE's name for the type, so that both programs are offered for the same files. -->
  <mime-type type="application/x-kcachegrind">
    <comment>Callgrind or Cachegrind profile</comment>
    <sub-class-of type="text/plain"/>
    <magic priority="80">
      <match type="string" offset="0" value="# callgrind format"/>
      <match type="string" offset="0" value="version: 1\ncreator: "/>
      <match type="string" offset="0" value="desc: I1 cache:"/>
    </magic>
    <glob pattern="callgrind.out*" weight="80"/>
    <glob pattern="cachegrind.out*" weight="80"/>
    <glob pattern="*.callgrind"/>
    <!-- These process ids are other types' extensions. GLib looks at the content only if two types
         claim the extension, and gives any other file to the heavier claim. -->
    <glob pattern="*.123" weight="10"/>
    <glob pattern="*.602" weight="10"/>
    <glob pattern="*.669" weight="10"/>
  </mime-type>

  <mime-type type="application/x-opencv-trace">
    <comment>OpenCV trace</comment>
    <sub-class-of type="text/plain"/>
    <magic priority="80">
      <match type="string" offset="0" value="#description: OpenCV trace file"/>
    </magic>
    <glob pattern="OpenCVTrace.txt" weight="80"/>
    <glob pattern="OpenCVTrace-*.txt" weight="80"/>
  </mime-type>

  <mime-type type="application/x-folded-stacks">
    <comment>Folded stacks</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.folded"/>
  </mime-type>

  <mime-type type="application/x-cpuprofile+json">
    <comment>JavaScript CPU profile</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.cpuprofile"/>
  </mime-type>

  <mime-type type="application/x-speedscope+json">
    <comment>speedscope profile</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.speedscope.json"/>
  </mime-type>

  <mime-type type="application/x-pprof">
    <comment>pprof profile</comment>
    <glob pattern="*.pprof"/>
  </mime-type>
</mime-info>
