#include "ast.h"

struct Number : Expr { int value; };
struct Sum : Expr { Expr *left, *right; };
Expr *number(int value) { return new Number{{Expr::NUMBER}, value}; }
Expr *sum(Expr *left, Expr *right) { return new Sum{{Expr::SUM}, left, right}; }
void destroy(Expr *expr) {
    switch (expr->kind) {
    case Expr::NUMBER: delete static_cast<Number *>(expr); break;
    case Expr::SUM:
        destroy(static_cast<Sum *>(expr)->left);
        destroy(static_cast<Sum *>(expr)->right);
        delete static_cast<Sum *>(expr);
    }
}
