#!/bin/sh
# Adds Whichway to your own menu, and opens .whichway files with it. It needs no administrator rights.
# Run it again after moving this folder. `install.sh --remove` undoes it.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/whichway.desktop
kind=$data/mime/packages/whichway.xml
icon=$data/icons/hicolor/scalable/apps/whichway.svg
command=$HOME/.local/bin/whichway

if [ "${1:-}" = --remove ]; then
  rm -f "$entry" "$kind" "$icon"
  [ "$(readlink "$command")" != "$here/whichway" ] || rm "$command"
  said="Whichway is no longer in your menu. You can now delete $here."
else
  mkdir -p "${entry%/*}" "${kind%/*}" "${icon%/*}" "${command%/*}"
  cp -f "$here/whichway.svg" "$icon"
  # A command that pip put there stays.
  [ -f "$command" ] && [ ! -L "$command" ] || ln -sf "$here/whichway" "$command"
  # The entry's own escapes: for a quoted argument, then for a string, then for a field code.
  # GNOME looks for the first word before it undoes the last of them, hence env.
  quoted=$(printf %s "$here" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
  cat >"$entry" <<END
[Desktop Entry]
Type=Application
Name=Whichway
GenericName=Choice modelling
Comment=Build, explain and report discrete choice models
Exec=env "$quoted/whichway" %f
Icon=whichway
Categories=Science;Economy;
MimeType=application/x-whichway;
StartupWMClass=Whichway
END
  cat >"$kind" <<END
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-whichway">
    <comment>Whichway project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="whichway"/>
    <glob pattern="*.whichway"/>
  </mime-type>
</mime-info>
END
  said="Whichway is now in your menu, and opens .whichway files."
fi

update-mime-database "$data/mime" || echo "Projects will not open by double-click on this desktop." >&2
update-desktop-database "$data/applications" 2>/dev/null || true # only some desktops keep this index
echo "$said"
