<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>io.github.threadlat.threadlat</id>
  <name>threadlat</name>
  <summary>See what concurrency costs on your machine</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Measures what it costs to start a thread, wake one, fight over a lock, and move a cache line between any two
      cores. It draws live distributions and core-to-core heatmaps, compares runs, and exports CSV.
    </p>
  </description>
  <launchable type="desktop-id">io.github.threadlat.threadlat.desktop</launchable>
  <provides>
    <binary>threadlat</binary>
    <mediatype>application/x-threadlat</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
