#pragma once

struct Expr { enum Kind { NUMBER, SUM } kind; };
Expr *number(int value);
Expr *sum(Expr *left, Expr *right);
void destroy(Expr *expr);
