; The installer, for Inno Setup 6.3 or newer. It has not been run. After `python packaging/start.py bundle`:
;   iscc packaging\windows\whichway.iss
#define Root SourcePath + "\..\.."
#define Bundle Root + "\dist\whichway"
#define Version GetStringFileInfo(Bundle + "\whichway.exe", "ProductVersion")

[Setup]
AppId=Whichway
AppName=Whichway
AppVersion={#Version}
; For this user alone, so {autopf} is under the user's own AppData.
PrivilegesRequired=lowest
DefaultDirName={autopf}\Whichway
DisableDirPage=yes
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
SetupIconFile={#Root}\build\whichway.ico
UninstallDisplayIcon={app}\whichwayw.exe
OutputDir={#Root}\dist
OutputBaseFilename=whichway-{#Version}-setup
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An upgrade leaves none of the old libraries.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Bundle}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
; whichwayw.exe opens no console. whichway.exe has one, and prints.
Name: "{autoprograms}\Whichway"; Filename: "{app}\whichwayw.exe"
Name: "{autoprograms}\Whichway command line"; Filename: "{cmd}"; Parameters: "/k set ""PATH={app};%PATH%"" && whichway --help"; WorkingDir: "{userdocs}"

[Registry]
Root: HKCU; Subkey: "Software\Classes\.whichway"; ValueType: string; ValueData: "Whichway.Project"; Flags: uninsdeletekey
Root: HKCU; Subkey: "Software\Classes\Whichway.Project"; ValueType: string; ValueData: "Whichway project"; Flags: uninsdeletekey
Root: HKCU; Subkey: "Software\Classes\Whichway.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\whichwayw.exe,0"
Root: HKCU; Subkey: "Software\Classes\Whichway.Project\shell\open\command"; ValueType: string; ValueData: """{app}\whichwayw.exe"" ""%1"""

[UninstallDelete]
Type: filesandordirs; Name: "{localappdata}\Whichway\Cache"

[Run]
Filename: "{app}\whichwayw.exe"; Description: "Open Whichway"; Flags: postinstall nowait skipifsilent
