<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gmm-studio">
    <comment>GMM Studio project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="gmm-studio"/>
    <glob pattern="*.gmmstudio"/>
  </mime-type>
</mime-info>
