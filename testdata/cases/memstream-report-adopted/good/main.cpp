#include "report.h"

int main() {
    Report r;
    r.render(3);
    return r.size == 0;
}
