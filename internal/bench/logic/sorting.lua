-- Sprites put in order of depth by the library's sort, with a callback.
local function is_behind(a, b)
  if a.depth ~= b.depth then return a.depth < b.depth end
  return a.id < b.id
end

local seed = 1

local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local sprites, total = {}, 0
for id = 0, 1999 do sprites[id + 1] = { id = id, depth = 0 } end
for tick = 1, 1500 do
  for _, sprite in ipairs(sprites) do sprite.depth = (sprite.depth + random(40)) % 720 end
  table.sort(sprites, is_behind)
  total = total + sprites[tick].id
end
print(string.format("%d", total))
