// A `cc.exe` for the tests under Wine. It hands its arguments to Linux's MinGW compiler.
// Wine can start a Linux program but cannot wait for it, so the exit code comes back in a file.
#include <stdio.h>
#include <windows.h>

int main(int count, char **arguments) {
    char line[32000] = "sh -c \"x86_64-w64-mingw32-gcc -static $*; echo $? >.cc-new; mv .cc-new .cc-code\" sh";
    for (int i = 1; i < count; i++) {
        strcat_s(line, sizeof line, " ");
        strcat_s(line, sizeof line, arguments[i]);
    }
    STARTUPINFOA start = {.cb = sizeof start};
    PROCESS_INFORMATION process;
    if (!CreateProcessA("Z:\\bin\\sh", line, NULL, NULL, FALSE, 0, NULL, NULL, &start, &process)) {
        return 127;
    }
    FILE *file;
    while (!(file = fopen(".cc-code", "r"))) Sleep(20);
    int has_succeeded = fgetc(file) == '0';
    fclose(file);
    remove(".cc-code");
    return has_succeeded ? 0 : 1;
}
