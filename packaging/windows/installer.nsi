; Installs the bundle for one user, so that it needs no administrator. installer.py gives BUNDLE, SETUP and VERSION.
Unicode true
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor zlib
Name "GMM Studio"
OutFile "${SETUP}"

!define PROGRAM "$INSTDIR\GMM Studio.exe"
!define TYPE "Software\Classes\GMMStudio.Project"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\GMM Studio"
!define TELL_EXPLORER "System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'"

InstallDir "$LOCALAPPDATA\Programs\GMM Studio"
InstallDirRegKey HKCU "${LISTED}" "InstallLocation"

!include MUI2.nsh
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

Section
  ; An earlier version's libraries must not mix with these.
  IfFileExists "${PROGRAM}" 0 +2
    RMDir /r "$INSTDIR\_internal"
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}/*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\GMM Studio.lnk" "${PROGRAM}"

  WriteRegStr HKCU "Software\Classes\.gmmstudio" "" "GMMStudio.Project"
  WriteRegStr HKCU "${TYPE}" "" "GMM Studio project"
  WriteRegStr HKCU "${TYPE}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
  ${TELL_EXPLORER}

  WriteRegStr HKCU "${LISTED}" "DisplayName" "GMM Studio"
  WriteRegStr HKCU "${LISTED}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTED}" "DisplayIcon" "${PROGRAM}"
  WriteRegStr HKCU "${LISTED}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${LISTED}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
  WriteRegDWORD HKCU "${LISTED}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTED}" "NoRepair" 1
SectionEnd

Section Uninstall
  ; By name, since the folder may hold the user's own files. Their settings stay too.
  RMDir /r "$INSTDIR\_internal"
  Delete "${PROGRAM}"
  Delete "$INSTDIR\gmm-studio.exe"
  Delete "$INSTDIR\LICENSE"
  Delete "$INSTDIR\NOTICES.txt"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\GMM Studio.lnk"
  DeleteRegKey HKCU "Software\Classes\.gmmstudio"
  DeleteRegKey HKCU "${TYPE}"
  DeleteRegKey HKCU "${LISTED}"
  ${TELL_EXPLORER}
SectionEnd
