// An AVL tree of intervals, ordered by their starts, with two additions. tree.c draws one.
//
// Lazy shifts: a node stores its start as an offset from its parent's, and only a root stores a
// position. Changing one offset moves a whole subtree.
// max_end, which makes it an interval tree: a node knows the furthest end in its subtree, so a
// search can pass by a subtree that ends too early.
//
// Offsets would make rotations hard to get right, so every change is written as taking trees apart
// and putting them together. Detach makes a child a tree of its own, whose root has a position.
// Attach does the reverse. No other function converts between the two:
//
//   D 26                 Detach(D, RIGHT) ->        D 26     F 38
//    `- F +12                                                 `- G +6
//        `- G +6         <- Attach(D, RIGHT, F)
//
//   insert, find, start of a node, join   O(log n)
//   cut                                   O(log n) for one path, and at most that for each
//                                         interval that the cut touches
#ifndef LINKER_INDEX_PARTS_INTERVAL_TREE_H
#define LINKER_INDEX_PARTS_INTERVAL_TREE_H

#include <atpos/index.h>

typedef enum { LEFT, RIGHT } Side; // !side is the other one

typedef struct TreeNode {
  struct TreeNode *child[2];
  struct TreeNode *parent;
  int32_t offset;  // of its start from its parent's; in a root, the start itself
  int32_t length;  // at least 1
  int32_t max_end; // measured from this node's start, so that a shift leaves it true
  int32_t height;
} TreeNode;

// A node that was found, with its start.
typedef struct {
  const TreeNode *node; // NULL if there is none
  int32_t start;
} Found;

ATPOS_HELPER int32_t Larger(int32_t left, int32_t right) {
  return left > right ? left : right;
}

ATPOS_HELPER int32_t HeightOf(const TreeNode *tree) {
  return tree ? tree->height : 0;
}

// The furthest end in a child's subtree, measured from its parent's start.
ATPOS_HELPER int32_t MaxEndOf(const TreeNode *child) {
  return child ? child->offset + child->max_end : INT32_MIN;
}

// Works out a node's height and max_end from its children's.
ATPOS_HELPER TreeNode *Refresh(TreeNode *node) {
  const TreeNode *left = node->child[LEFT];
  const TreeNode *right = node->child[RIGHT];
  node->height = 1 + Larger(HeightOf(left), HeightOf(right));
  node->max_end = Larger(node->length, Larger(MaxEndOf(left), MaxEndOf(right)));
  return node;
}

ATPOS_HELPER TreeNode *Detach(TreeNode *tree, Side side) {
  TreeNode *child = tree->child[side];
  tree->child[side] = NULL;
  if (child) {
    child->offset += tree->offset;
    child->parent = NULL;
  }
  return child;
}

ATPOS_HELPER TreeNode *Attach(TreeNode *tree, Side side, TreeNode *child) {
  tree->child[side] = child;
  if (child) {
    child->offset -= tree->offset;
    child->parent = tree;
  }
  return Refresh(tree);
}

// Makes the child on `side` the root.
ATPOS_HELPER TreeNode *Rotate(TreeNode *tree, Side side) {
  TreeNode *root = Detach(tree, side);
  return Attach(root, !side, Attach(tree, side, Detach(root, !side)));
}

// Mends a root whose children differ in height by two.
ATPOS_HELPER TreeNode *Balance(TreeNode *tree) {
  int32_t lean = HeightOf(tree->child[RIGHT]) - HeightOf(tree->child[LEFT]);
  if (lean >= -1 && lean <= 1)
    return tree;
  Side high = lean > 0 ? RIGHT : LEFT;
  const TreeNode *child = tree->child[high];
  if (HeightOf(child->child[!high]) > HeightOf(child->child[high]))
    Attach(tree, high, Rotate(Detach(tree, high), !high));
  return Rotate(tree, high);
}

// `leaf` is a tree of one node. It goes after the nodes that start where it does.
ATPOS_HELPER TreeNode *InsertLeaf(TreeNode *tree, TreeNode *leaf) {
  if (!tree)
    return leaf;
  Side side = leaf->offset < tree->offset ? LEFT : RIGHT;
  return Balance(Attach(tree, side, InsertLeaf(Detach(tree, side), leaf)));
}

ATPOS_HELPER TreeNode *InsertInterval(TreeNode *tree, TreeNode *node, Position start,
                                      Position length) {
  *node = (TreeNode){.offset = (int32_t)start, .length = (int32_t)length};
  return InsertLeaf(tree, Refresh(node));
}

// Returns the tree without its last node, which becomes the tree `*last`.
ATPOS_HELPER TreeNode *RemoveLast(TreeNode *tree, TreeNode **last) {
  if (tree->child[RIGHT])
    return Balance(Attach(tree, RIGHT, RemoveLast(Detach(tree, RIGHT), last)));
  *last = tree;
  return Detach(tree, LEFT);
}

// Goes down the inner edge of the higher tree until the two are level, and hangs both on `middle`.
ATPOS_HELPER TreeNode *JoinAround(TreeNode *left, TreeNode *middle, TreeNode *right) {
  if (left && left->height > HeightOf(right) + 1)
    return Balance(Attach(left, RIGHT, JoinAround(Detach(left, RIGHT), middle, right)));
  if (right && right->height > HeightOf(left) + 1)
    return Balance(Attach(right, LEFT, JoinAround(left, middle, Detach(right, LEFT))));
  return Attach(Attach(middle, LEFT, left), RIGHT, right);
}

// All of `front`, then all of `back` moved up by `shift`.
ATPOS_HELPER TreeNode *JoinTrees(TreeNode *front, TreeNode *back, Position shift) {
  if (back)
    back->offset += (int32_t)shift;
  if (!front || !back)
    return front ? front : back;
  TreeNode *middle;
  front = RemoveLast(front, &middle);
  return JoinAround(front, middle, back);
}

// A cut keeps the nodes' order, so the tree keeps its shape and its balance. A node after the cut
// moves, and takes its right subtree along unvisited. A node at or before the cut stays where it
// is, and so does its left subtree. That is visited only if max_end shows that an interval in it
// reaches into the cut. Such an interval gets shorter, but keeps at least one byte.
ATPOS_HELPER TreeNode *CutTree(TreeNode *tree, Position from, Position to) {
  if (!tree)
    return NULL;
  Position start = (Position)tree->offset;
  bool left_changes = start > from || MaxEndOf(tree->child[LEFT]) > (int32_t)from - tree->offset;
  TreeNode *left = left_changes ? CutTree(Detach(tree, LEFT), from, to) : NULL;
  TreeNode *right = start < to ? CutTree(Detach(tree, RIGHT), from, to) : NULL;
  Position end = PositionAfterCut(start + (Position)tree->length, from, to);
  tree->offset = (int32_t)PositionAfterCut(start, from, to);
  tree->length = Larger(1, (int32_t)end - tree->offset);
  if (left)
    Attach(tree, LEFT, left);
  if (right)
    Attach(tree, RIGHT, right);
  return Refresh(tree);
}

ATPOS_HELPER Position StartOf(const TreeNode *node) {
  int32_t start = 0;
  for (; node; node = node->parent)
    start += node->offset;
  return (Position)start;
}

// The first interval that ends after `from`: it covers `from`, or else is the next to start.
ATPOS_HELPER Found FirstEndingAfter(const TreeNode *node, Position from) {
  for (int32_t start = 0; node;) {
    start += node->offset;
    int32_t distance = (int32_t)from - start;
    if (MaxEndOf(node->child[LEFT]) > distance)
      node = node->child[LEFT];
    else if (node->length > distance)
      return (Found){node, start};
    else
      node = node->child[RIGHT];
  }
  return (Found){NULL, 0};
}

// Down to the first node of the right subtree, or else up to the first ancestor on the right.
ATPOS_HELPER Found NextInOrder(Found found) {
  const TreeNode *node = found.node;
  if (node->child[RIGHT]) {
    for (node = node->child[RIGHT]; node; node = node->child[LEFT])
      found = (Found){node, found.start + node->offset};
    return found;
  }
  for (; node->parent && node == node->parent->child[RIGHT]; node = node->parent)
    found.start -= node->offset;
  return (Found){node->parent, found.start - node->offset};
}

#endif
