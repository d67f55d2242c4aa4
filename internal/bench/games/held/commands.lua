-- A script of text commands is written, parsed and carried out.
local seed = 1
local function roll(sides)
  seed = seed * 16807 % 2147483647
  return seed % sides
end

local function split(text, pattern)
  local pieces = {}
  for piece in text:gmatch(pattern) do pieces[#pieces + 1] = piece end
  return pieces
end

local function parse(line)
  local words = split(line, "%S+")
  local verb = words[1]:lower()
  if verb == "move" then return { kind = "move", dx = tonumber(words[2]) or 0, dy = tonumber(words[3]) or 0 } end
  if verb == "give" then return { kind = "give", item = words[2], count = tonumber(words[3]) or 0 } end
  return { kind = "say", text = table.concat(words, " ", 2) }
end

local bag, total = {}, 0
for _ = 1, 3000 do
  local lines = {}
  for i = 1, 200 do
    local kind = roll(3)
    if kind == 0 then
      lines[i] = "  MOVE " .. (roll(21) - 10) .. " " .. (roll(21) - 10)
    elseif kind == 1 then
      lines[i] = "give gem" .. roll(30) .. " " .. roll(100) .. " "
    else
      lines[i] = "Say the gate " .. roll(9) .. " is open"
    end
  end
  for _, line in ipairs(split(table.concat(lines, "\n"), "[^\n]+")) do
    local command = parse(line)
    if command.kind == "move" then
      total = total + command.dx * 3 + command.dy
    elseif command.kind == "give" then
      bag[command.item] = (bag[command.item] or 0) + command.count
    else
      total = total + #command.text
    end
  end
end
print(total .. " " .. bag.gem7)
