<?xml version="1.0" encoding="UTF-8"?>
<!-- The kinds of file that shared-mime-info does not know. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-texelbench-capture">
    <comment>Texelbench capture</comment>
    <sub-class-of type="application/json"/>
    <icon name="texelbench"/>
    <glob pattern="capture.json"/>
  </mime-type>
  <mime-type type="application/x-numpy-data">
    <comment>NumPy array</comment>
    <glob pattern="*.npy"/>
    <magic><match type="string" offset="0" value="\x93NUMPY"/></magic>
  </mime-type>
  <mime-type type="image/vnd.radiance">
    <comment>Radiance HDR image</comment>
    <glob pattern="*.hdr"/>
    <magic><match type="string" offset="0" value="#?RADIANCE"/></magic>
  </mime-type>
  <mime-type type="image/x-portable-floatmap">
    <comment>PFM image</comment>
    <glob pattern="*.pfm"/>
  </mime-type>
</mime-info>
