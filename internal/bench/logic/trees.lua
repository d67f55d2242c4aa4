-- Binary trees that are built, walked and dropped, beside one that lives on: allocation and collection.
local function size(tree)
  local count = 1
  if tree.left then count = count + size(tree.left) end
  if tree.right then count = count + size(tree.right) end
  return count
end

local function grow(depth)
  if depth == 0 then return {} end
  return { left = grow(depth - 1), right = grow(depth - 1) }
end

local lasting, total = grow(16), 0
for depth = 4, 16, 4 do
  for _ = 1, 2 ^ (21 - depth) do total = total + size(grow(depth)) end
end
print(string.format("%d %d", total, size(lasting)))
