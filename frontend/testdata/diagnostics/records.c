struct point { int x, y; };
struct point { int z; }; // error: redefinition of 'struct point'
union point *other; // error: tag type that does not match
point bare; // error: must use 'struct' tag to refer to type 'point'
struct twice { int a; char a; }; // error: duplicate member 'a'
struct hidden { int a; struct { int a; }; }; // error: duplicate member 'a'
struct self { struct self inner; }; // error: field has incomplete type 'struct self'
struct method { int call(void); }; // error: declared as a function
struct middle { int data[]; int after; }; // error: is not at the end of the struct
struct stored { static int a; }; // error: a member cannot have a storage class
struct bits {
  int wide : 33; // error: exceeds the width of its type
  int negative : -1; // error: negative width
  int empty : 0; // error: has zero width
  float real : 3; // error: non-integral type 'float'
  _Bool flag : 2; // error: exceeds the width of its type
  int fine : 3;
};
enum colour { RED, GREEN, RED }; // error: redefinition of 'RED'
enum fraction { HALF = 0.5 }; // error: must have integer type
enum byte : unsigned char { LAST = 255, BEYOND }; // error: not representable in the underlying type
enum empty {}; // error: expected identifier

void members(struct point p, struct point *q, struct bits b, struct opaque *o) { // warning: will not be visible
  p.z = 1; // error: no member named 'z' in 'struct point'
  b.fin = 1; // error: did you mean 'fine'?
  q.x = 1; // error: is a pointer; did you mean to use '->'?
  p->x = 1; // error: is not a pointer; did you mean to use '.'?
  p.x.y = 1; // error: base type 'int' is not a structure or union
  o->x = 1; // error: member access into incomplete type 'struct opaque'
  (void)&b.fine; // error: address of bit-field
  (void)sizeof b.fine; // error: 'sizeof' to bit-field
  (void)sizeof *o; // error: to incomplete type 'struct opaque'
  (void)__builtin_offsetof(struct bits, fine); // error: offset of bit-field
}
