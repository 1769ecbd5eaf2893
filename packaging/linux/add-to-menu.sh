#!/bin/sh
# Adds GMM Studio to this user's applications menu, and makes a double-click open its projects.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"
cp "$here/gmm-studio.svg" "$data/icons/hicolor/scalable/apps/"
cp "$here/gmm-studio.xml" "$data/mime/packages/"
{
  grep -v '^Exec=' "$here/gmm-studio.desktop"
  printf 'Exec="%s/gmm-studio" %%f\n' "$here"
} > "$data/applications/gmm-studio.desktop"
if command -v update-mime-database > /dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database > /dev/null; then update-desktop-database "$data/applications"; fi
echo "GMM Studio is in the applications menu. Run this again if you move its folder."
