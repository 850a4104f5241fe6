#include "token.h"

int main() {
    Token a("name");
    Token b(12);
}
