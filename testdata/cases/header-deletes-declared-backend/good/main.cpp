#include "db.h"

int main() {
    Session s;
}
