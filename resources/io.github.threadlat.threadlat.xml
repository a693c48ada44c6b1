<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-threadlat">
    <comment>threadlat results</comment>
    <sub-class-of type="text/plain"/>
    <icon name="io.github.threadlat.threadlat"/>
    <glob pattern="*.threadlat"/>
  </mime-type>
</mime-info>
