-- Moving boxes, each tested against every other.
local function move(box)
  box.x = box.x + box.vx
  box.y = box.y + box.vy
  if box.x < 0.0 or box.x + box.width > 320.0 then box.vx = -box.vx end
  if box.y < 0.0 or box.y + box.height > 180.0 then box.vy = -box.vy end
end

local function overlaps(a, b)
  return a.x < b.x + b.width and b.x < a.x + a.width and a.y < b.y + b.height and b.y < a.y + a.height
end

local seed = 1

local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local function between(least, count) return least + random(count) + 0.0 end

local boxes = {}
for i = 1, 200 do
  boxes[i] = { x = between(0, 300), y = between(0, 160), width = between(4, 12), height = between(4, 12),
    vx = between(-8, 17) / 8.0, vy = between(-8, 17) / 8.0, hits = 0 }
end
for _ = 1, 2500 do
  for i = 1, #boxes do move(boxes[i]) end
  for i = 1, #boxes do
    local a = boxes[i]
    for j = i + 1, #boxes do
      local b = boxes[j]
      if overlaps(a, b) then
        a.hits = a.hits + 1
        b.hits = b.hits + 2
      end
    end
  end
end
local total = 0
for _, box in ipairs(boxes) do total = total + box.hits end
print(string.format("%d", total))
