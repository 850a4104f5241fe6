#include "ast.h"

int main() {
    Call c;
    parseArgs(c, "xy");
}
